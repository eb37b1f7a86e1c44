"""Reading a category in SQL, from whatever an engine made of its text on loading."""

import re
import unicodedata
from collections.abc import Iterator

from ...data.columns import Field
from ...io.inference.dates import read_date
from ...io.inference.typed_levels import levels_by_typed_text, number_in, takes_bits
from .cells import DIGITS, Cell, trimmed
from .literals import compared_spelling, plain
from .syntax import Sql, When, all_of, among, any_of, case, coalesce, equal, like

ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?")
# PostgreSQL's other date styles, and times with a zone.
REWRITTEN_DATES = ("__/__/____%", "__.__.____%", "__-__-____%", "___ % __:__:__ ____%", "% __:__:__+%", "% __:__:__-%")


def _other_spellings(field: Field) -> dict[str, str]:
    """Each with its level: those met in training, and those that an engine's LOWER may not bring together."""
    spellings: dict[str, str] = {}
    for level in field.levels:
        if not level.isascii():
            forms = [unicodedata.normalize(form, level) for form in ("NFC", "NFD")]
            if not field.keep_case:
                cased = [level.lower(), level.upper(), level.title(), level.capitalize()]
                forms += [text for text in cased if text.casefold() == level.casefold()]
            spellings |= dict.fromkeys(forms, level)
    return spellings | dict(field.spellings)


def _without_needless_zeros(cell: Cell) -> Sql:
    """A DECIMAL gives the code 1 as 1.00, and a float as 1.0."""
    text, dialect = cell.text, cell.dialect
    is_decimal = equal(trimmed(text, f"-{DIGITS}", dialect), plain("."))
    shortened = trimmed(trimmed(text, "0", dialect, start=False), ".", dialect, start=False)
    return case([(is_decimal, shortened)], text)


def _date_guards(cell: Cell) -> Iterator[When]:
    """Categories that look like dates must come back as they were written."""
    dates = [level for level in cell.field.levels if read_date(level)]
    refusal = cell.text_refusal("must be loaded as text")
    if not all(map(ISO_DATE.fullmatch, dates)):
        yield cell.may_have_date_type, refusal
    elif dates:
        yield any_of([like(cell.text, pattern) for pattern in REWRITTEN_DATES]), refusal


def _code_clauses(cell: Cell) -> Iterator[When]:
    yield among(cell.text, [cell.category(level) for level in cell.field.levels]), cell.text
    # A float is shown with an exponent once it is too long to have kept a code's digits.
    is_rounded = all_of([like(cell.text, "%e%"), cell.is_plain_number])
    yield is_rounded, cell.text_refusal("holds a code as a rounded number")


def _renames(cell: Cell, typed: dict[str, set[str]]) -> list[When]:
    """From each other text that stands for a level, to the level."""
    field = cell.field
    own = {compared_spelling(field, level) for level in field.levels}
    level_of = {text: min(levels) for text, levels in typed.items() if len(levels) == 1} | _other_spellings(field)
    renamed = {compared_spelling(field, text): level for text, level in level_of.items()}
    return [(cell.category(text), cell.category(level)) for text, level in renamed.items() if text not in own]


def read_category(cell: Cell) -> Sql:
    """The level's own spelling. Any other text stays, and counts as a blank."""
    field = cell.field
    typed = levels_by_typed_text(field)
    has_numbers = any(number_in(level) is not None for level in field.levels)
    bare = _without_needless_zeros(cell) if has_numbers or takes_bits(field) else cell.text

    clauses = list(_date_guards(cell))
    # As numbers, 1.1 and 1.10 are one value, and nothing can tell which of them a row held.
    if merged := [cell.category(text) for text, levels in typed.items() if len(levels) > 1]:
        refusal = cell.text_refusal("must be loaded as text, to keep its categories apart")
        clauses.append((all_of([among(bare, merged), cell.may_have_number_type]), refusal))
    if has_numbers:
        clauses += _code_clauses(cell)
    if renames := _renames(cell, typed):
        return case(clauses, coalesce(case(renames, of=bare), bare if has_numbers else cell.text))
    return case(clauses, bare)
