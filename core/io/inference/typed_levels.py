"""What becomes of a category's text when another program loads its column as booleans, numbers or times."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ...data.columns import Field, show_number
from .blanks_and_levels import TRUTH_AS_DIGIT
from .numbers import read_number

# The words that DuckDB or PostgreSQL load as BOOLEAN, under the text that the engine then gives back.
BOOLEAN_WORDS = {"true": {"true", "t", "yes", "y", "on", "1"}, "false": {"false", "f", "no", "n", "off", "0"}}
TIME_OF_DAY = re.compile(r"(\d\d?):(\d\d)(:\d\d)?")


def number_in(level: str) -> float | None:
    reading = read_number(level)
    return None if reading is None or reading.unit else reading.point


def takes_bits(field: Field) -> bool:
    """Whether 1 and 0 can only stand for yes and no. Beside M, an F is no 0."""
    words = {level.lower() for level in field.levels}
    if any(number_in(word) is not None for word in words):
        return False
    return all(words & each for each in BOOLEAN_WORDS.values()) or words <= {"yes", "no", "true", "false"}


def _typed_texts(level: str, as_bits: bool) -> Iterator[str]:
    """The texts that the level may come back as, from a column of booleans, numbers or times."""
    for truth, words in BOOLEAN_WORDS.items():
        if level.lower() in words:
            yield truth
            if as_bits:
                yield TRUTH_AS_DIGIT[truth]
    if (value := number_in(level)) is not None:
        yield show_number(value)
        if value % 1:
            # SQLite shows 15 digits.
            yield f"{value:.15g}"
    if time := TIME_OF_DAY.fullmatch(level):
        hour, minute, second = time.groups(":00")
        yield f"{hour:0>2}:{minute}{second}"


def levels_by_typed_text(field: Field) -> dict[str, set[str]]:
    as_bits = takes_bits(field)
    levels = defaultdict(set)
    for level in field.levels:
        for text in _typed_texts(level, as_bits):
            levels[text].add(level)
    return levels


def levels_by_truth(field: Field) -> dict[bool, str]:
    """The level that each boolean stands for, where it can stand for only one."""
    levels = levels_by_typed_text(field)
    texts = {True: "true", False: "false"}
    return {truth: min(levels[text]) for truth, text in texts.items() if len(levels.get(text, ())) == 1}


def levels_by_truth_text(field: Field) -> dict[str, str]:
    """The same by the texts True and False, and by 1 and 0 where those can mean nothing else."""
    by_truth = levels_by_truth(field)
    levels = {str(truth): level for truth, level in by_truth.items()}
    if takes_bits(field):
        levels |= {str(int(truth)): level for truth, level in by_truth.items()}
    return levels
