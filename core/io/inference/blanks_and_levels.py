"""Words in cells: which stand for a blank, and which spellings are one category."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence, Set

from ..options import ReadOptions

SPREADSHEET_ERRORS = "#n/a #div/0! #value! #ref! #name? #num! #null! #spill! #calc!"
BLANK_WORDS = frozenset(["", "?", "na", "n/a", "nan", "null", "<na>", *SPREADSHEET_ERRORS.split()])
# The commonest errors in other languages and programs, and the NULL of a database's dump. 0.1.0 knew none of them.
LATER_BLANKS = (
    "#nv #wert! #bezug! #zahl! #valeur! #nom? #nombre! #n/d #¡valor! #¡div/0! #¡ref! #¿nombre? #¡num! #valor! #valore! "
    "#nome? #rif! #n/b #waarde! #deel/0! #н/д #знач! #дел/0! #ссылка! #error! err:502 err:504 err:522 \\n"
)
LATER_BLANK_WORDS = frozenset(LATER_BLANKS.split())
# These are blanks among numbers or dates, even where they are categories among words.
GAP_WORDS = frozenset(["none", "unknown", "missing", "nat", "-", "--", "–", "—", ".", "\\n"])
# Programs and databases hold one fact in either way.
TRUTH_AS_DIGIT = {"false": "0", "true": "1"}
NEEDLESS_POINT = re.compile(r"^(-?\d+)\.0+$")
LEADING_ZERO = re.compile(r"0\d+", re.ASCII)
YES_WORDS = frozenset(["yes", "y", "true", "1"])
NO_WORDS = frozenset(["no", "n", "false", "0"])
# Each letter is its word only in a column that also holds the opposite: beside M, an F is no False.
INITIALS = [({"y", "yes"}, {"n", "no"}), ({"t", "true"}, {"f", "false"})]
PADDING = "\0\u200b\ufeff"


def trim(text: str) -> str:
    return text.strip().strip(PADDING).strip()


def blank_words(options: ReadOptions) -> frozenset[str]:
    usual = BLANK_WORDS if options.first_rules else BLANK_WORDS | LATER_BLANK_WORDS
    return (usual | {word.lower() for word in options.na_values}) - {word.lower() for word in options.not_na}


def level_key(text: str, keep_case: bool) -> str:
    """What two spellings of one category have in common."""
    if not text.isascii():
        # Only width and composition are folded: x² and x2 stay apart.
        narrow = (unicodedata.normalize("NFKC", c) if "\uff01" <= c <= "\uff9f" or c.isspace() else c for c in text)
        text = unicodedata.normalize("NFC", "".join(narrow))
    if "." in text:
        text = NEEDLESS_POINT.sub(r"\1", text)
    return text if keep_case else text.casefold()


def are_cased_codes(texts: Sequence[str]) -> bool:
    """Two-letter codes such as AA, Aa and aa, where case is the meaning. No, NO and ja are words."""
    return all(len(text) == 2 and text.isalpha() for text in texts) and not any(
        text.lower() in ("no", "ja", "si", "sí", "да") for text in texts
    )


def differ_by_case(texts: Sequence[str]) -> bool:
    """Whether case is all that tells some two of the texts apart."""
    return len({level_key(text, False) for text in texts}) < len({level_key(text, True) for text in texts})


def natural_order(levels: Iterable[str]) -> list[str]:
    """Sorted, with numbers first and by value."""
    numbers: list[tuple[float, str]] = []
    words: list[str] = []
    for level in levels:
        # The last digit keeps inf and nan among the words. The first letter spares a code such as C17 the attempt.
        if level[-1].isdigit() and not level[0].isalpha():
            try:
                numbers.append((float(level), level))
            except ValueError:
                words.append(level)
        else:
            words.append(level)
    return [level for _, level in sorted(numbers)] + sorted(words)


def same_answers(keys: Collection[str]) -> list[Set[str]]:
    """Given a column's level keys, the sets of keys that each spell one answer, yes or no."""
    if len(keys) > 2 and all(key in YES_WORDS or key in NO_WORDS for key in keys):
        return [YES_WORDS, NO_WORDS]
    sets: list[Set[str]] = []
    for yes, no in INITIALS:
        if any(key in keys for key in yes) and any(key in keys for key in no):
            sets += [yes, no]
    return sets


def merged_spellings(counts: dict[str, int], keep_case: bool, join_answers: bool) -> dict[str, str]:
    """Each spelling that gives way, and its level: the commonest of those that share its key or give its answer."""
    first_spelling: dict[str, str] = {}
    # Only for keys that have several, since a column of identifiers has a million keys with one spelling each.
    spellings: dict[str, list[str]] = {}
    for text in counts:
        key = level_key(text, keep_case)
        first = first_spelling.setdefault(key, text)
        if first != text:
            spellings.setdefault(key, [first]).append(text)
    if join_answers:
        for keys in same_answers(first_spelling):
            held = [key for key in keys if key in first_spelling]
            if alike := [text for key in held for text in spellings.pop(key, [first_spelling[key]])]:
                spellings[min(keys)] = alike
    merged = {}
    for alike in spellings.values():
        chosen = max(alike, key=lambda text: (counts[text], text))
        merged.update({text: chosen for text in alike if text != chosen})
    return merged


def expected_spellings(levels: Sequence[str]) -> dict[str, str]:
    """What another file may write for a level: Y for Yes, or 7 for the 007 that a spreadsheet has been through."""
    level_of = {level.casefold(): level for level in levels}
    meanings = defaultdict(set)
    for keys in same_answers(level_of):
        for key in filter(str.isalpha, keys):
            meanings[key] = {level_of[each] for each in keys if each in level_of}
    for level in filter(LEADING_ZERO.fullmatch, levels):
        meanings[level.lstrip("0") or "0"].add(level)
    return {text: min(meant) for text, meant in meanings.items() if len(meant) == 1 and text not in level_of}
