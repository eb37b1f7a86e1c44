"""JSON and JSON Lines."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from ...base.errors import TreelabError, listing
from ...base.notes import Note, Setting
from ...base.progress import checkpoint
from ..cells import Cells, Listed, Sheet, Stored
from ..column_names import check_width, name_columns
from ..layout import find_layout, sheet_of
from ..options import ReadOptions
from ..rows import Row
from ..size import check_cells_fit, check_fits
from .declared_numbers import typed_numbers
from .delimited import to_utf8

SPACE = re.compile(r"\s*")
HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
# Python's objects take about this many times the room that a text table of the same length does.
OBJECT_OVERHEAD = 4
# pandas names rows by number, unless they have names of their own.
ROW_NUMBER = re.compile(r"\d+")


def _documents(text: str) -> Iterator[Any]:
    """The one value of a JSON file, or each of those in JSON Lines.

    A number is kept as the bytes of its digits, which lose nothing, are told from text, and are quick to make.
    """
    decoder = json.JSONDecoder(parse_int=str.encode, parse_float=str.encode, parse_constant=str.encode)
    at = len(text) - len(text.lstrip())
    while at < len(text):
        try:
            document, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise TreelabError(
                f"line {error.lineno} is not valid JSON, at column {error.colno} ({error.msg}). ",
                "If the file is a text table, give ",
                Setting("sep"),
                ".",
            ) from None
        if space := SPACE.match(text, at):
            at = space.end()
        yield document


def _text(value: Any) -> str:
    if isinstance(value, str):
        # An escape can spell half of a character, which nothing could print or save.
        return value if value.isascii() else HALF_A_CHARACTER.sub("\ufffd", value)
    if isinstance(value, bytes):
        return Stored(value.decode())
    if value is None:
        return ""
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_text(key)}: {_text(inner)}" for key, inner in value.items()) + "}"
    return str(value)


def _all_are(values: Collection[Any], *kinds: type) -> bool:
    return bool(values) and all(isinstance(value, kinds) for value in values)


def _are_row_numbers(keys: Collection[str]) -> bool:
    return all(map(ROW_NUMBER.fullmatch, keys))


def _records(names: list[Any], rows: list[Any]) -> list[Any]:
    if len(set(map(_text, names))) < len(names):
        raise TreelabError("the JSON names a column twice.")
    if any(len(row) != len(names) for row in rows):
        raise TreelabError(f"the JSON names {len(names):,} columns, but a row has another count of values.")
    return [dict(zip(map(_text, names), row, strict=True)) for row in rows]


def _rows_of_objects(document: dict[str, dict[str, Any]]) -> list[Any]:
    """An object of objects holds a row in each, or a column in each. Only numbered rows tell which."""
    inner_keys = dict.fromkeys(key for inner in document.values() for key in inner)
    if _are_row_numbers(document) == _are_row_numbers(inner_keys):
        raise TreelabError(
            "the JSON is an object of objects, which could be its rows or its columns. "
            "Save it as a list with an object for each row."
        )
    if _are_row_numbers(document):
        return list(document.values())
    check_cells_fit(len(inner_keys), len(document))
    return [{name: column.get(key) for name, column in document.items()} for key in inner_keys]


def _rows_in(document: Any, options: ReadOptions, notes: list[Note]) -> list[Any]:
    """The rows of a file that holds one value: a list of them, an object of columns, or an object round a list."""
    if not isinstance(document, dict):
        return list(document) if isinstance(document, list) else [document]
    lists = {key: value for key, value in document.items() if isinstance(value, list) and _all_are(value, dict, list)}
    if isinstance(document.get("columns"), list) and _all_are(lists.get("data", ()), list):
        return _records(document["columns"], document["data"])
    if options.sheet in lists:
        return lists[options.sheet]
    if len(lists) > 1:
        keys = listing([f"'{key}'" for key in lists])
        raise TreelabError(f"the JSON holds several tables: {keys}. Choose one with ", Setting("sheet"), ".")
    if lists:
        [(key, rows)] = lists.items()
        if len(document) > 1:
            notes.append(Note(f"Read the rows under '{key}', and nothing else in the file", code="json-rows-found"))
        return rows
    if _all_are(document.values(), list):
        if len(set(map(len, document.values()))) > 1:
            raise TreelabError("the JSON's lists differ in length, so they are not the columns of a table.")
        return _records(list(document), list(zip(*document.values(), strict=True)))
    return _rows_of_objects(document) if _all_are(document.values(), dict) else [document]


def _cells(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """An object inside a row gives columns such as address.town."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    return dict(_cells(record)) if dict in set(map(type, record.values())) else record


def _column(values: list[Any]) -> Cells:
    holds_numbers = all(isinstance(value, bytes) or not _text(value) for value in values)
    numbers = typed_numbers(values) if holds_numbers else None
    return numbers or Listed.of([*map(_text, values)])


def _sheet_of_records(records: list[dict[str, Any]], notes: list[Note]) -> Sheet:
    records = [*map(_flat, records)]
    names = dict.fromkeys(chain.from_iterable(records))
    # Rows need not share their keys, so a small file can make a vast table.
    check_width(len(names))
    check_cells_fit(len(records), len(names))
    objects = {name[: dot.start()] for name in names for dot in re.finditer(r"\.", name)}
    columns: dict[str, Cells] = {}
    for name in names:
        checkpoint()
        values = [record.get(name) for record in records]
        # A null in place of an object is a blank in that object's columns, and no column of its own.
        if name not in objects or any(map(_text, values)):
            columns[name] = _column(values)
    return name_columns([*map(_text, columns)], list(columns.values()), np.arange(1, len(records) + 1), notes)


def _sheet(documents: list[Any], options: ReadOptions, known: Collection[str]) -> Sheet:
    notes: list[Note] = []
    rows = documents if len(documents) > 1 else _rows_in(documents[0], options, notes)
    if not rows:
        raise TreelabError("the JSON has no rows.")
    if _all_are(rows, dict):
        return _sheet_of_records(rows, notes)
    if not _all_are(rows, list):
        raise TreelabError("the JSON is not a table. It needs an object for every row, or a list for every row.")
    check_cells_fit(len(rows), max(map(len, rows)))
    numbered = [Row(number, [*map(_text, row)]) for number, row in enumerate(rows, 1)]
    sheet = sheet_of(find_layout(numbered, options, known), typed=True)
    return replace(sheet, notes=notes + sheet.notes)


def read_json(data: bytes, options: ReadOptions, known: Collection[str]) -> Sheet:
    check_fits(OBJECT_OVERHEAD * len(data))
    text, _ = to_utf8(data, options.encoding)
    try:
        documents = list(_documents(text.decode()))
        sheet = _sheet(documents, options, known)
    except RecursionError:
        raise TreelabError("the JSON is nested too deeply to be a table.") from None
    return replace(sheet, form="JSON Lines" if len(documents) > 1 else "JSON", separator=",")
