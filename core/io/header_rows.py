"""The rows under a header that belong to it: units, a survey's questions and options, and Orange's declarations."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from .rows import Profile, Row, is_quantity

# How many rows may follow the header's first.
MOST_ROWS = 3
# How many follow it in a survey: the questions, and their codes.
SURVEY_ROWS = 2
# A row belongs to the header if a row of data would be as odd less often than this.
RARE = 0.01
# Qualtrics ends its header with a row of these, and SurveyMonkey marks its plain questions so.
SURVEY_MARK = re.compile(r"""\{["']ImportId["']:.*|(Open-Ended )?Response""", re.DOTALL)
# Such as <0.5 and 24+, which are no numbers but are data.
AT_A_LIMIT = re.compile(r"[<>≤≥]=? ?-?[\d.,]+|[\d.,]+\+")

ORANGE_CATEGORIES = ("d", "discrete", "categorical")
ORANGE_NUMBERS = ("c", "continuous", "numeric", "n")
ORANGE_TEXTS = ("s", "string", "text", "basket")
ORANGE_TYPES = (*ORANGE_CATEGORIES, *ORANGE_NUMBERS, *ORANGE_TEXTS, "t", "time")
ORANGE_FLAGS = {"c": "class", "m": "meta", "i": "ignore", "w": "weight"}


@dataclass(frozen=True)
class Declarations:
    """What a header says of its columns, which are given by their places."""

    categories: frozenset[int] = frozenset()
    left_out: frozenset[int] = frozenset()
    target: int | None = None
    weight: int | None = None


NOTHING_DECLARED = Declarations()


@dataclass(frozen=True)
class Heading:
    """A whole header."""

    names: Row
    # The rows below its first.
    further: Sequence[Row] = ()
    declarations: Declarations = NOTHING_DECLARED


def _padded(row: Row, width: int) -> list[str]:
    return [cell.strip() for cell in row.cells[:width]] + [""] * (width - len(row.cells))


def _spanned(header: Row, below: Row) -> dict[int, str]:
    """The columns that share a name, which is written over the first or over each, and are told apart below it."""
    names = _padded(header, len(header.cells))
    parts = _padded(below, len(names))
    shared: dict[int, str] = {}
    for index in range(1, len(names)):
        name = shared.get(index - 1, names[index - 1])
        if name and names[index] in ("", name) and parts[index] and parts[index - 1]:
            shared[index - 1] = shared[index] = name
    return shared


def _joined(header: Row, below: Row) -> Row:
    """The header, with the row below it to name the columns that have no name of their own."""
    shared = _spanned(header, below)
    names = list(header.cells)
    for index, part in enumerate(_padded(below, len(names))):
        if index in shared and part != shared[index]:
            names[index] = f"{shared[index]} {part}"
        elif not names[index].strip():
            names[index] = part
    return Row(header.line, names)


def holds_units(row: Row, width: int, profile: Profile) -> bool:
    numbers, words = profile.numbers_and_words(row)
    if numbers or not words or any(profile.repeats(row)):
        return False
    # One word in a full row is as likely a slip in the data.
    return words > 1 or len(row.filled) < width or row.filled[0].startswith(("(", "["))


def _is_unlike_data(row: Row, header: Row, data: Sequence[Row], profile: Profile) -> bool:
    """Whether no cell is like its column, and two or more are so odd that the row can hardly be data."""
    shared = _spanned(header, row)
    once = 1 / (len(data) + 1)
    chances = []
    for index, text in enumerate(_padded(row, min(len(header.cells), len(profile.seen)))):
        column = [other.cells[index].strip() for other in data if index < len(other.cells)]
        if index in shared:
            # A ticked box holds its option's name, and a year or a grade may be a name too.
            chances.append(0.5)
        elif not text:
            if shared and all(column):
                chances.append(once)
        elif text in column or (index in profile.numeric and is_quantity(text)):
            return False
        elif index in profile.numeric:
            words = sum(bool(other) and not is_quantity(other) for other in column[:30])
            chances.append((words + 1) * once)
        else:
            # A new value is about as likely as the share of the values that stand only once.
            chances.append((sum(profile.seen[index][other] == 1 for other in column) + 1) * once)
    return sum(chance <= 0.5 for chance in chances) > 1 and math.prod(chances) < RARE


def _continues(header: Row, row: Row, data: Sequence[Row], profile: Profile, known: Collection[str]) -> bool:
    """Whether the row is more of the header. `data` holds the rows after it."""
    if row.reads_as(header) or any(map(AT_A_LIMIT.fullmatch, row.filled)):
        return False
    if any(name in known for name in set(_joined(header, row).cells) - set(header.cells)):
        return True
    # A dash stands for "no unit".
    if set(row.filled) <= {"-", "[-]", "(-)"} and len(row.filled) < len(header.cells):
        return True
    if len(data) > 1 and holds_units(row, len(header.cells), profile):
        return True
    return _is_unlike_data(row, header, data, profile)


def is_survey_row(row: Row) -> bool:
    """Whether most of the row is a survey's own marks."""
    return 2 * sum(bool(SURVEY_MARK.fullmatch(text)) for text in row.filled) > len(row.cells)


def _survey_rows(rows: Sequence[Row], profile: Profile) -> int:
    """How many rows a survey's own marks show to be header, however few the answers."""
    for count, row in enumerate(rows[:SURVEY_ROWS], 1):
        marks = [index for index, cell in enumerate(row.cells) if SURVEY_MARK.fullmatch(cell.strip())]
        # "Response" may also be an answer, or an outcome.
        is_marked = is_survey_row(row) or (count == 1 and not row.cells[0].strip())
        if marks and is_marked and all(profile.seen[index][row.cells[index].strip()] == 1 for index in marks):
            return count
    return 0


def _flags(cell: str) -> set[str]:
    """A cell's flags in full, without Orange's `key=value` notes."""
    words = re.split(r"(?<!\\)\s+", cell)
    return {ORANGE_FLAGS.get(word, word) for word in words if word and "=" not in word}


def _orange(header: Row, rows: Sequence[Row]) -> Heading | None:
    """Orange's header: a row of types, or of each column's categories, and a row of flags, which may be empty."""
    types = _padded(rows[0], len(header.cells))
    if not all(kind in ORANGE_TYPES or not kind or " " in kind for kind in types):
        return None
    flags = [_flags(cell.strip()) for cell in rows[1].cells[: len(types)]]
    is_next_line = rows[1].line == rows[0].line + 1
    has_flags = all(own <= set(ORANGE_FLAGS.values()) for own in flags) and (is_next_line or "class" in rows[1].filled)
    further = rows[:2] if has_flags else rows[:1]
    # Data in one-letter codes can look the same, so it takes a word in full, or a letter that is no value.
    keywords = (*ORANGE_TYPES, *ORANGE_FLAGS, *ORANGE_FLAGS.values())
    marks = [(at, text) for row in further for at, text in enumerate(_padded(row, len(types))) if text in keywords]
    data = rows[len(further) :]
    own_marks = [text for at, text in marks if all(text != _padded(row, at + 1)[at] for row in data[:50])]
    is_spelt_out = any(text in ("class", "discrete", "continuous") for text in own_marks)
    all_are_own = len(own_marks) == len(marks) > 1 and (has_flags or not is_next_line)
    if not data or not (all_are_own or (is_spelt_out and (has_flags or len(own_marks) > 1))):
        return None

    def flagged(flag: str) -> list[int]:
        return [index for index, own in enumerate(flags) if has_flags and flag in own]

    targets = flagged("class")
    texts = [index for index, kind in enumerate(types) if kind in ORANGE_TEXTS]
    declarations = Declarations(
        categories=frozenset(index for index, kind in enumerate(types) if kind in ORANGE_CATEGORIES or " " in kind),
        # Further targets would give the first away.
        left_out=frozenset(texts + flagged("meta") + flagged("ignore") + targets[1:]) - set(targets[:1]),
        target=next(iter(targets), None),
        weight=next(iter(flagged("weight")), None),
    )
    return Heading(header, further, declarations)


def heading_of(header: Row, rows: Sequence[Row], profile: Profile, known: Collection[str]) -> Heading:
    """`rows` are the first below the header, and `known` holds the names that a model expects."""
    if len(rows) < 2 or len(header.cells) < 2:
        return Heading(header)
    if orange := _orange(header, rows):
        return orange
    marked = _survey_rows(rows, profile)
    further: list[Row] = []
    for index, row in enumerate(rows[: min(MOST_ROWS, len(rows) - 1)]):
        if index >= marked and not _continues(header, row, rows[index + 1 :], profile, known):
            break
        further.append(row)
        header = _joined(header, row)
    return Heading(header, further)


def completes(above: Row, header: Row) -> bool:
    """Whether the row just above a header is the upper half of it, and no title: it names what the header does not."""
    if above.line + 1 != header.line or len(above.cells) != len(header.cells) or len(above.filled) < 2:
        return False
    if any(map(is_quantity, above.filled)) or not _spanned(above, header):
        return False
    names = _joined(above, header).filled
    return len(set(names)) == len(names) > len(set(header.filled))
