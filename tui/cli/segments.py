"""treelab segments"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ...core.analysis.segments import Segments
from ...core.base.notes import Part
from ...core.base.text import printable
from ...core.experiment import model_file
from ...core.experiment.review import Basis, Review, review_saved
from ...core.experiment.sign_off import OtherRows, SignOff, labels_in
from ...core.explain.drift import drift_grid, drift_summary
from ...core.explain.labels import Words
from ...core.explain.segments import (
    caveats,
    segment_grid,
    segment_rule,
    sign_off_grid,
    sign_off_summary,
    training_summary,
)
from ...core.explain.thresholds import threshold_grid
from ...core.export.segments import review_record, write_segments
from ...core.io.table import Table
from .flags import AsJson, DataFile, Given, ModelFile, command
from .output import print_grid, print_json, print_notes
from .replacing import Force, check_table_output
from .running import watched


def _print_segments(words: Words, found: Segments, held_out: SignOff | None) -> None:
    grid = segment_grid(found, held_out)
    rows = [[*row, segment_rule(words, each.leaf)] for row, each in zip(grid.rows, found.ranked, strict=True)]
    print(training_summary(words, found))
    if held_out:
        print(sign_off_summary("Held out", held_out))
    print_grid(replace(grid, header=[*grid.header, "rule"], rows=rows))
    for caveat in caveats(found):
        print(f"\n{caveat}")


def _print_review(review: Review, file: Path | None) -> None:
    words = Words(review.segments.tree.schema)
    _print_segments(words, review.segments, None if file else review.signed)
    if review.signed is None:
        return
    if file:
        print(f"\n{sign_off_summary(printable(file.name), review.signed)}")
        print_grid(sign_off_grid(review.segments, review.signed))
    print(f"\n{drift_summary(words, review.drifts)}")
    if review.drifts and (file or any(drift.has_moved for drift in review.drifts)):
        print_grid(drift_grid(words, review.drifts))


def _print_thresholds(review: Review, file: Path | None) -> None:
    if review.thresholds is None:
        print("\nThresholds need a FILE of rows with labels.")
        return
    rows = f"the rows of {printable(file.name)}" if file else f"the {review.basis} rows"
    print_grid(threshold_grid(f"Whom each threshold selects among {rows}", review.thresholds))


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
    thresholds: Annotated[
        bool, typer.Option("--thresholds", help="Also list whom each threshold on the event's share selects.")
    ] = False,
    data: DataFile = None,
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
        inputs = [model, file, data, saved.origin.path if saved.origin else None]
        check_table_output(output, inputs, "captured", "segments", force)
    found = watched(lambda: Segments.of(saved.model, event))

    def reviewed() -> tuple[Review, list[Part]]:
        if file is None:
            return review_saved(saved, model, found, data)
        table = Table.like_training(file, saved.trained, given)
        other, notes = OtherRows.read(saved, table, labels_in(table, saved.model))
        return Review.of(saved.model, found, saved.distributions, other, Basis.FILE), [*notes]

    review, notes = watched(reviewed)
    if output:
        notes += watched(lambda: write_segments(review, output, raw))
    print_notes(notes)
    if as_json:
        print_json(review_record(review))
        return
    _print_review(review, file)
    if thresholds:
        _print_thresholds(review, file)
