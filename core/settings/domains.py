"""The values that a tree's settings take, and how each is typed."""

from collections.abc import Mapping
from dataclasses import replace

from ..base.options import TEXT, Domain, count_or_share, is_number, is_whole, labelled, number
from ..criteria import CRITERIA
from ..criteria.function import written_name
from .algorithms import ALGORITHMS


def row_count(least: int) -> Domain:
    return Domain(
        f"a whole number of {least} or more, or a share of the rows",
        lambda v: least <= v <= 10**9 if is_whole(v) else is_number(v) and 0 < v <= 1,
        count_or_share,
        "N",
    )


def _class_weights(text: str) -> str | dict[str, float]:
    if text == "balanced":
        return text
    pairs = [pair.rsplit("=" if "=" in pair else ":", 1) for pair in text.split(",")]
    return {name.strip(): float(weight) for name, weight in pairs}


FEATURE_COUNT = Domain(
    "sqrt, log2, a count or a share of the features",
    lambda v: v in ("sqrt", "log2") or row_count(1).holds(v),
    lambda text: text if text in ("sqrt", "log2") else count_or_share(text),
    "sqrt|log2|N",
    labels=(("sqrt", "square root of all"), ("log2", "log₂ of all")),
)
CLASS_WEIGHTS = Domain(
    "'balanced', or weights by class such as yes=5,no=1",
    lambda v: v == "balanced" or (isinstance(v, Mapping) and all(is_number(w) and w >= 0 for w in v.values())),
    _class_weights,
    "balanced|A=W",
)
CLASS = replace(TEXT, words="the name of a class", metavar="CLASS")
ALGORITHM = labelled({name: method.title for name, method in ALGORITHMS.items()})
_NAMED_CRITERION = labelled({name: name.replace("_", " ") for name in CRITERIA})
# A function cannot be typed, so only Python's users can give one.
CRITERION = replace(
    _NAMED_CRITERION,
    holds=lambda v: callable(v) or _NAMED_CRITERION.holds(v),
    write=lambda v: written_name(v) if callable(v) else v,
)
MISSING = labelled(
    {"learned": "learned side", "surrogate": "surrogate splits", "fractional": "fractional rows", "impute": "imputed"}
)
SPLITTER = labelled({"best": "the best", "random": "at random"})
PRUNING = labelled(
    {
        "auto": "automatic",
        "none": "none",
        "cost-complexity": "cost-complexity",
        "early": "early, while growing",
        "reduced-error": "reduced error",
        "pessimistic": "pessimistic",
    }
)
AMOUNT = number("of 0 or more", lambda v: v >= 0)
LEAST_AMOUNT = replace(AMOUNT, labels=(("0.0", "any"),))
LEAST_SHARE = replace(number("from 0 to 0.5", lambda v: 0 <= v <= 0.5), labels=LEAST_AMOUNT.labels)
JOBS = Domain("a number of threads, or -1 for all cores", lambda v: is_whole(v) and 0 < abs(v) <= 4096, int, "N")
