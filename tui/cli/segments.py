"""treelab segments"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ...core.analysis.segments import Segments
from ...core.base.notes import Note
from ...core.base.text import printable
from ...core.experiment import model_file
from ...core.experiment.sign_off import SignOff, labels_in, sign_off_table
from ...core.explain.labels import Words
from ...core.explain.segments import (
    caveats,
    segment_grid,
    segment_rule,
    sign_off_grid,
    sign_off_summary,
    training_summary,
)
from ...core.export.segments import segment_records, summary_record, write_segments
from ...core.io.table import Table
from .flags import AsJson, Given, ModelFile, command
from .output import print_grid, print_json, print_notes
from .replacing import Force, check_table_output
from .running import watched


def _print_segments(found: Segments) -> None:
    words = Words(found.tree.schema)
    grid = segment_grid(found)
    rows = [[*row, segment_rule(words, each.leaf)] for row, each in zip(grid.rows, found.ranked, strict=True)]
    print(training_summary(words, found))
    print_grid(replace(grid, header=[*grid.header, "rule"], rows=rows))
    for caveat in caveats(found):
        print(f"\n{caveat}")


@command("Reading")
def segments(
    model: ModelFile,
    given: Given,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="Other rows, to set against the training rows.", readable=False),
    ] = None,
    event: Annotated[
        str | None, typer.Option("--event", metavar="CLASS", help="Report this class, in place of the model's event.")
    ] = None,
    as_json: AsJson = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write .xlsx, .csv, .tsv or .parquet.", readable=False),
    ] = None,
    raw: Annotated[
        bool, typer.Option("--raw", help="Put no apostrophe before text that looks like a formula.")
    ] = False,
    force: Force = False,
) -> None:
    """List the leaves by the event's rate; with a file, set its rows against the training rows.

    Example: treelab segments churn.treelab next_month.csv -o segments.xlsx
    """
    saved = watched(lambda: model_file.load(model))
    if output:
        inputs = [model, file, saved.origin.path if saved.origin else None]
        check_table_output(output, inputs, "captured", "segments", force)
    found = watched(lambda: Segments.of(saved.model, event))

    def sign_off() -> tuple[SignOff | None, list[Note]]:
        if file is None:
            return None, []
        table = Table.like_training(file, saved.trained, given)
        return sign_off_table(found, saved, table, labels_in(table, saved.model))

    signed, notes = watched(sign_off)
    if output:
        notes += watched(lambda: write_segments(found, signed, output, raw))
    print_notes(notes)
    if as_json:
        print_json(summary_record(found, signed) | {"segments": segment_records(found, signed)})
        return
    _print_segments(found)
    if file and signed:
        print(f"\n{sign_off_summary(printable(file.name), signed)}")
        print_grid(sign_off_grid(found, signed))
