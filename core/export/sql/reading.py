"""The part of the SQL that reads a cell as treelab would, or else stops the query."""

from collections.abc import Collection, Iterator
from functools import reduce

from sqlglot import exp

from ...data.clock import HOUR, MINUTE, Clock
from ...data.columns import EXACT, ColumnKind
from ...io.inference.blanks_and_levels import GAP_WORDS, LATER_BLANK_WORDS, blank_words
from ...io.inference.numbers import PLAIN
from ...io.options import ReadOptions
from ..dialects import MYSQL, TypeTest
from .categories import read_category
from .cells import DIGITS, Cell, part, replaced, trimmed
from .literals import as_double, cast, date_text, double, number, numeral, plain, strings
from .syntax import (
    Sql,
    When,
    all_of,
    among,
    any_of,
    case,
    coalesce,
    equal,
    is_null,
    like,
    negated,
    on_one_line,
    product,
    total,
)

# A float's NaN is a blank, whichever words are.
NOT_A_NUMBER = {"nan", "-nan"}
INFINITIES = ("inf", "-inf", "infinity", "-infinity")
AFTER_EVERY_DATE = "9999-99"


def _blank_clause(cell: Cell, reading: ReadOptions) -> When:
    # The rarer words would double each list. Like any other word, they stop the query.
    rare_words = LATER_BLANK_WORDS - {word.lower() for word in reading.na_values}
    words = sorted((blank_words(reading) - rare_words) | GAP_WORDS | NOT_A_NUMBER)
    is_blank = any_of([is_null(cell.text), among(cell.text, strings(words, cell.dialect))])
    return on_one_line(is_blank, cell.dialect.syntax), exp.Null()


def _float(cell: Cell) -> Sql:
    """By its text where that will do. A short float shows as 0.1, but widens to 0.10000000149, past a cut at 0.1."""
    dialect = cell.dialect
    shown, widened = as_double(cell.text, dialect), as_double(cell.stored, dialect)
    if dialect is MYSQL:
        # It shows only six digits of a FLOAT.
        has_lost_digits = negated(equal(cast(cell.text, "REAL", dialect), cell.stored))
        return case([(all_of([cell.may_have_number_type, has_lost_digits]), widened)], shown)
    return shown if dialect.shows_every_digit else widened


def _long_number(cell: Cell) -> Sql:
    """For whole numbers so large that a float would merge them."""
    if cell.dialect is MYSQL:
        # It would add to their text as floats.
        return cast(cell.text, "DECIMAL(65, 30)", cell.dialect)
    # SQLite adds to their text exactly, and DuckDB and PostgreSQL refuse to.
    return total([cell.stored, number(0)])


def _read_number(cell: Cell, cuts: Collection[float], reading: ReadOptions) -> Sql:
    text = cell.text
    is_long = any(isinstance(cut, int) and abs(cut) >= EXACT for cut in cuts)
    value = _long_number(cell) if is_long else _float(cell)
    for word in reading.na_values:
        # A blank that is written -999 may come back as -999.0.
        if PLAIN.fullmatch(word) and word[-1].isdigit():
            value = exp.Nullif(this=value, expression=numeral(word))
    refusal = cell.refusal("is not a plain number")
    clauses = [_blank_clause(cell, reading)]
    clauses += [(equal(text, cell.category(word)), double(limit)) for word, limit in cell.field.limits]
    if cell.field.decimal == ",":
        # Where the comma is the decimal mark, the text 1.234 is over a thousand.
        clauses.append((all_of([like(text, "%.___"), cell.may_be_text]), refusal))
    clauses.append((cell.is_plain_number, value))
    if cuts and all(0 <= cut < 1 for cut in cuts):
        clauses += [(equal(text, plain("true")), number(1)), (equal(text, plain("false")), number(0))]
    # SQLite and MySQL cast the text 'inf' to 0.
    infinity = coalesce(exp.Nullif(this=value, expression=number(0)), refusal)
    clauses.append((among(text, strings(INFINITIES, cell.dialect)), infinity))
    return case(clauses, refusal)


def _read_date(cell: Cell, cuts: Collection[float], reading: ReadOptions) -> Sql:
    """A date becomes ISO 8601 text in UTC, which sorts as time does."""
    text, dialect = cell.text, cell.dialect
    has_iso_shape = any_of([like(text, "____-__-__"), like(text, "____-__-__ __:__%")])
    has_month = exp.Between(this=part(text, 6, 2, dialect), low=plain("01"), high=plain("12"))
    has_no_zone = equal(trimmed(part(text, 17, None, dialect), f"{DIGITS}:.", dialect), plain(""))
    iso_text = part(text, 1, len(date_text(0)), dialect)
    refusal = cell.text_refusal("is neither a date nor ISO 8601 text in UTC")
    clauses = [_blank_clause(cell, reading), (all_of([has_iso_shape, has_month, has_no_zone]), iso_text)]
    if TypeTest.LITERAL not in dialect.type_tests:
        return case(clauses, refusal)
    # In DuckDB and PostgreSQL a date's text follows the session's time zone and date style, but a comparison does not.
    # So such a date stands as the first of the model's cuts that it does not pass.
    clauses.append((negated(cell.may_have_date_type), refusal))
    for cut in map(date_text, sorted(cuts)):
        clauses.append((exp.LTE(this=cell.stored, expression=plain(f"{cut}+00")), plain(cut)))
    return case(clauses, plain(AFTER_EVERY_DATE))


def _time_clauses(cell: Cell, refusal: Sql) -> Iterator[When]:
    text, dialect = cell.text, cell.dialect
    # From the first colon on. The engines share no function that finds a character.
    rest = trimmed(text, DIGITS, dialect, end=False)
    first = part(text, 1, exp.Sub(this=exp.Length(this=text), expression=exp.Length(this=rest)), dialect)
    second = part(rest, 2, 2, dialect)

    def seconds(*parts: tuple[Sql, float]) -> Sql:
        return total([product([as_double(digits, dialect), number(unit)]) for digits, unit in parts])

    # The text without its digits, such as '::.'.
    marks = reduce(replaced, DIGITS, text)
    yield any_of([equal(text, rest), negated(among(marks, strings((":", "::", ":.", "::."), dialect)))]), refusal
    if cell.field.clock is Clock.STOPWATCH:
        # An engine that loads 3:45 as a time takes it for hours and minutes, and shows 03:45:00.
        yield all_of([like(rest, ":__:%"), cell.may_have_time_type]), cell.refusal("must be loaded as text")
        yield like(rest, ":__"), seconds((first, MINUTE), (second, 1))
    else:
        yield like(rest, ":__"), seconds((first, HOUR), (second, MINUTE))
    yield like(rest, ":__._%"), seconds((first, MINUTE), (part(rest, 2, None, dialect), 1))
    yield like(rest, ":__:__%"), seconds((first, HOUR), (second, MINUTE), (part(rest, 5, None, dialect), 1))


def _read_time(cell: Cell, reading: ReadOptions) -> Sql:
    """17:05 or 1:02:03.5 becomes seconds. That is also the text of a time, and of an interval without days."""
    refusal = cell.refusal("is not a time such as 17:05 or 1:02:03")
    return case([_blank_clause(cell, reading), *_time_clauses(cell, refusal)], refusal)


def read_cell(cell: Cell, cuts: Collection[float], reading: ReadOptions) -> Sql:
    """`cuts` are the thresholds that the value will be compared with."""
    if cell.field.categorical:
        return read_category(cell)
    if cell.field.kind is ColumnKind.DATE:
        return _read_date(cell, cuts, reading)
    if cell.field.clock:
        return _read_time(cell, reading)
    return _read_number(cell, cuts, reading)
