"""treelab segments"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ...core.analysis.segments import NEEDS_CLASSES, the_one_tree
from ...core.base.errors import TreelabError
from ...core.base.notes import Part, Setting
from ...core.base.text import printable
from ...core.experiment import model_file
from ...core.experiment.review import Basis, Check, Review, ValueReview, held_out_again, review_of
from ...core.experiment.sign_off import OtherRows, labels_in
from ...core.explain.drift import drift_grid, drift_summary
from ...core.explain.labels import Words
from ...core.explain.review import review_text
from ...core.explain.segments import segment_rules
from ...core.explain.thresholds import threshold_grid
from ...core.export.segments import review_record, write_segments
from ...core.io.table import Table
from .flags import AsJson, DataFile, Given, ModelFile, command
from .output import print_grid, print_json, print_notes
from .replacing import Force, check_table_output
from .running import watched


def _print_review(review: Review | ValueReview, file: Path | None) -> None:
    words = Words(review.segments.schema)
    text = review_text(words, review, printable(file.name) if file else None)
    print(text.training)
    if text.other and not file:
        print(text.other)
    rules = segment_rules(words, review.segments.tree)
    rows = [[*row, rules[leaf.id]] for row, leaf in zip(text.grid.rows, text.leaves, strict=True)]
    print_grid(replace(text.grid, header=[*text.grid.header, "rule"], rows=rows))
    for caveat in text.caveats:
        print(f"\n{caveat}")
    if text.other_grid:
        print(f"\n{text.other}")
        print_grid(text.other_grid)
    if review.signed:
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
    """List the leaves by the event's rate, or by value; with a file, set its rows against the training rows.

    Example: treelab segments churn.treelab next_month.csv -o segments.xlsx
    """
    if given and file is None:
        text = " says how to read FILE, and there is none. Name the file to set against the training rows."
        raise TreelabError(Setting(next(iter(given))), text)
    saved = watched(lambda: model_file.load(model))
    regression = saved.model.schema.regression
    the_one_tree(saved.model)
    if regression and (thresholds or event is not None):
        raise TreelabError(NEEDS_CLASSES, code=NEEDS_CLASSES.code)
    if output:
        inputs = [model, file, data, *saved.files]
        check_table_output(output, inputs, "spread" if regression else "captured", "segments", force)

    def other_rows() -> tuple[Check | None, list[Part]]:
        if file is None:
            return held_out_again(saved, model, data)
        table = Table.like_training(file, saved.trained, given)
        other, notes = OtherRows.read(saved, table, labels_in(table, saved.model))
        return Check(Basis.FILE, other, saved.distributions), [*notes]

    check, notes = watched(other_rows)
    review = watched(lambda: review_of(saved.model, check, event))
    if output:
        notes += watched(lambda: write_segments(review, output, raw))
    print_notes(notes)
    if as_json:
        print_json(review_record(review))
        return
    _print_review(review, file)
    if thresholds and isinstance(review, Review):
        _print_thresholds(review, file)
