"""treelab predict"""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from ...core.base.files import writing
from ...core.base.notes import Part
from ...core.base.options import NAMES
from ...core.experiment import model_file
from ...core.experiment.other_weights import RowWeights
from ...core.experiment.total_cost import cost_on_table
from ...core.explain.costs import cost_note
from ...core.explain.labels import Words
from ...core.export.predictions import Wanted, predict_table
from ...core.io.table import Table
from ...core.io.writing import write_table
from .flags import Given, ModelFile, TableFile, command
from .output import print_notes
from .replacing import Force, check_table_output
from .running import watched


@command("Reading")
def predict(
    model: ModelFile,
    file: TableFile,
    given: Given,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write .csv, .tsv, .xlsx or .parquet.", readable=False),
    ] = None,
    proba: Annotated[bool, typer.Option("--proba", help="Add each class's share.")] = False,
    leaf: Annotated[bool, typer.Option("--leaf", help="Add the number of each row's leaf.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Add each row's path in words.")] = False,
    keep: Annotated[
        str | None, typer.Option("--keep", metavar="A,B", help="Keep only these of the input's columns.")
    ] = None,
    name: Annotated[
        str, typer.Option("--as", metavar="NAME", help="The name of the prediction's column.")
    ] = "prediction",
    raw: Annotated[
        bool, typer.Option("--raw", help="Put no apostrophe before text that looks like a formula.")
    ] = False,
    force: Force = False,
) -> None:
    """Predict for every row of a table.

    Example: treelab predict titanic.treelab test.csv --keep PassengerId --as Survived -o submission.csv
    """
    wanted = Wanted(proba, explain, None if keep is None else NAMES.parse(keep), name, leaf)

    def work() -> list[Part]:
        saved = model_file.load(model)
        if output:
            inputs = [model, file, *saved.files]
            check_table_output(output, inputs, name, "predictions", force)
        table = Table.like_training(file, saved.trained, given)
        by_row = RowWeights.of(saved, table)
        result, notes = predict_table(saved.model, table, wanted, by_row)
        if cost := cost_on_table(saved.model, table, by_row.weights):
            notes = [*notes, cost_note(Words(saved.model.schema), cost)]
        with writing(output) if output else nullcontext(sys.stdout.buffer) as stream:
            return [*notes, *write_table(result, stream, output, raw)]

    print_notes(watched(work))
