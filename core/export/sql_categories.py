"""Reading a category in SQL, from whatever an engine made of its text on loading."""

import re
import unicodedata
from collections.abc import Iterator

from ..data.columns import Field
from ..io.inference.dates import read_date
from .sql_cells import DIGITS, Cell
from .sql_literals import category
from .typed_levels import levels_by_typed_text, number_in, takes_bits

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


def _without_needless_zeros(cell: Cell) -> str:
    """A DECIMAL gives the code 1 as 1.00, and a float as 1.0."""
    text = cell.text
    is_decimal = f"TRIM({text}, '-{DIGITS}') = '.'"
    return f"CASE WHEN {is_decimal} THEN RTRIM(RTRIM({text}, '0'), '.') ELSE {text} END"


def _date_guards(cell: Cell) -> Iterator[str]:
    """Categories that look like dates must come back as they were written."""
    dates = [level for level in cell.field.levels if read_date(level)]
    refusal = cell.text_refusal("must be loaded as text")
    if not all(map(ISO_DATE.fullmatch, dates)):
        yield f"WHEN {cell.has_date_type} THEN {refusal}"
    elif dates:
        is_rewritten = " OR ".join(f"{cell.text} LIKE '{pattern}'" for pattern in REWRITTEN_DATES)
        yield f"WHEN {is_rewritten} THEN {refusal}"


def category_clauses(cell: Cell) -> Iterator[str]:
    """The clauses of a CASE that gives the level's own spelling. Any other text stays, and counts as a blank."""
    field = cell.field
    own = {category(field, level) for level in field.levels}
    typed = levels_by_typed_text(field)
    has_numbers = any(number_in(level) is not None for level in field.levels)
    bare = _without_needless_zeros(cell) if has_numbers or takes_bits(field) else cell.text

    yield from _date_guards(cell)
    # As numbers, 1.1 and 1.10 are one value, and nothing can tell which of them a row held.
    if merged := [category(field, text) for text, levels in typed.items() if len(levels) > 1]:
        refusal = cell.text_refusal("must be loaded as text, to keep its categories apart")
        yield f"WHEN {bare} IN ({', '.join(merged)}) AND {cell.is_not_text} THEN {refusal}"

    level_of = {text: min(levels) for text, levels in typed.items() if len(levels) == 1} | _other_spellings(field)
    renamed = {category(field, text): category(field, level) for text, level in level_of.items()}
    renames = [f"WHEN {text} THEN {level}" for text, level in renamed.items() if text not in own]
    if has_numbers:
        yield f"WHEN {cell.text} IN ({', '.join(category(field, level) for level in field.levels)}) THEN {cell.text}"
        # A float is shown with an exponent once it is too long to have kept a code's digits.
        refusal = cell.text_refusal("holds a code as a rounded number")
        yield f"WHEN ({cell.text} LIKE '%e+%' OR {cell.text} LIKE '%e-%') AND {cell.is_plain_number} THEN {refusal}"
    if renames:
        yield f"ELSE COALESCE(CASE {bare} {' '.join(renames)} END, {bare if has_numbers else cell.text})"
    else:
        yield f"ELSE {bare}"
