"""treelab gains"""

from typing import Annotated

import typer

from ...core.analysis.gains import GainTable
from ...core.base.errors import counted
from ...core.base.text import figure
from ...core.experiment.experiment import Experiment
from ...core.explain.candidate_table import CandidateTable
from ...core.explain.labels import MOST_LEVELS, Words
from ...core.explain.tables import gain_grid
from ...core.explain.working import working
from ...core.explain.working_grids import working_grids
from ...core.export.gains import candidate_records, gain_record, impurities_of
from ...core.growing.grower import bare_root
from ...core.io.column_names import Names
from ...core.settings.choices import Choices
from .flags import ALL_GROUPS, AsJson, Given, TableFile, command
from .naming import as_flag
from .output import print_grid, print_json, print_notes
from .running import watched


def _print_working(words: Words, table: GainTable, feature: int) -> None:
    print(f"\nWorking for {words.feature(feature)}")
    for grid in working_grids(working(words, table, feature)):
        print_grid(grid)


@command(*ALL_GROUPS)
def gains(
    file: TableFile,
    given: Given,
    as_json: AsJson = False,
    worked: Annotated[
        str | None,
        typer.Option("--working", metavar="FEATURE", help="Show this feature's arithmetic. Default: the winner's."),
    ] = None,
    every: Annotated[
        bool, typer.Option("--all", help="List every candidate of every feature, with the impurity that it leaves.")
    ] = False,
) -> None:
    """Show every feature's gain at the root, and the winner's arithmetic.

    Example: treelab gains weather.csv --algorithm id3 --working humidity
    """
    experiment = watched(lambda: Experiment.open(file, Choices().changed(given)))
    table = watched(lambda: GainTable.at(experiment.training_set, bare_root(experiment.training_set), 0))
    schema = experiment.training_set.schema
    feature = table.winner if worked is None else Names([field.name for field in schema.features]).find(worked)
    words = Words(schema, most_levels=MOST_LEVELS, naming=as_flag)
    print_notes([*experiment.notes, *experiment.roles.guesses])
    listed = watched(lambda: CandidateTable(words, table, range(len(table)))) if every else None
    if as_json:
        print_json(gain_record(words, table) | ({} if listed is None else {"all": candidate_records(words, listed)}))
        return
    impurities = ", ".join(f"{name.replace('_', ' ')} {figure(value)}" for name, value in impurities_of(table).items())
    print(
        f"{words.target}: {counted(table.size, 'row')}, {impurities}"
        f" ({experiment.choices.settings.title(schema.regression)})"
    )
    print_grid(gain_grid(words, table))
    if listed is not None:
        print_grid(watched(listed.grid))
        if listed.caveat:
            print(listed.caveat)
    if feature is not None and (listed is None or worked):
        _print_working(words, table, feature)
