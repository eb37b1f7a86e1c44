"""What `-o` may replace unasked: only what the same command could make again."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from ...core.base.errors import TreelabError
from ...core.base.files import check_output, has_content
from ...core.base.notes import Setting
from ...core.experiment import model_file
from ...core.io.options import ReadOptions
from ...core.io.sources import Source

Force = Annotated[bool, typer.Option("--force", help="Replace a file that would otherwise be refused.")]
Inputs = Iterable[Path | None]

TABLE_ENDINGS = (
    *(".csv", ".tsv", ".gz", ".jsonl", ".ndjson", ".xlsx", ".xlsm", ".xls", ".ods", ".arff"),
    *(".parquet", ".feather", ".arrow", ".dta", ".sas7bdat", ".xpt", ".sav", ".zsav", ".por"),
    *(".sqlite", ".sqlite3", ".db", ".duckdb"),
)


def _refusal(path: Path, why: str) -> TreelabError:
    return TreelabError(
        f"{path} {why}. Choose another name, or give ", Setting("force"), " to replace it.", code="would-replace"
    )


def check_model_output(path: Path, inputs: Inputs, force: bool) -> None:
    """A fitted model may be replaced, unless it was edited by hand."""
    check_output(path, inputs)
    if force or not has_content(path):
        return
    if not model_file.is_model(path):
        raise _refusal(path, "exists, and is not a treelab model")
    try:
        saved = model_file.load(path)
    except TreelabError:
        raise _refusal(path, "exists, and is not a model that this treelab can read") from None
    if saved.model.edited:
        raise _refusal(path, "holds a tree that was edited by hand")


def _is_json_table(path: Path) -> bool:
    """JSON may be a table or an earlier export, which is one object that holds nodes."""
    if path.suffix.lower() != ".json":
        return False
    try:
        source = Source.open(path)
        source.sheet(ReadOptions(), ())
    except TreelabError:
        return False
    return not (source.data.startswith(b"{") and b'"nodes"' in source.data)


def check_export_output(path: Path, inputs: Inputs, force: bool) -> None:
    """No export is a model or a table."""
    check_output(path, inputs)
    if force or not has_content(path):
        return
    if model_file.is_model(path):
        raise _refusal(path, "is a treelab model")
    if path.suffix.lower() in TABLE_ENDINGS or _is_json_table(path):
        raise _refusal(path, "is a table")


def _header(path: Path, column: str) -> list[str]:
    """The names of a table's columns, or none if it cannot be read."""
    ending = path.suffix.lower()
    try:
        if ending in (".xlsx", ".parquet"):
            return Source.open(path).sheet(ReadOptions(), [column]).names
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as stream:
            return next(csv.reader(stream, delimiter="\t" if ending == ".tsv" else ","), [])
    except (OSError, csv.Error, TreelabError):
        return []


def check_table_output(path: Path, inputs: Inputs, column: str, what: str, force: bool) -> None:
    """Earlier predictions or segments, as `what` says, may be replaced. They are known by one of their columns."""
    inputs = list(inputs)
    check_output(path, inputs)
    for folder in inputs:
        if folder and folder.resolve() in path.resolve().parents:
            raise TreelabError(f"{path} would become a part of the table in {folder}. Write it outside that folder.")
    if force or not has_content(path):
        return
    if model_file.is_model(path):
        raise _refusal(path, "is a treelab model")
    if column not in _header(path, column):
        raise _refusal(path, f"exists, and has no column '{column}' as earlier {what} would")
