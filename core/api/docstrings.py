"""The parameters in the public docstrings, worded from the declared options."""

import inspect
import textwrap
from collections.abc import Callable, Iterable
from typing import TypeVar

from ..base.options import Option, one_of
from ..settings.choices import OPTIONS

Documented = TypeVar("Documented", bound=Callable[..., object])

# The line of a docstring that the list of parameters replaces.
PLACEHOLDER = "{parameters}"
WIDTH = 100

# The parameters that are no option, or that take another form in Python: the values of each, and its meaning.
PYTHON_ONLY = {
    "n_estimators": (OPTIONS["forest"].domain.words, "How many trees the forest has."),
    "random_state": ("a whole number, a RandomState or None", OPTIONS["seed"].help),
    "n_jobs": (OPTIONS["jobs"].domain.words, OPTIONS["jobs"].help),
    "cv": ("any form of folds that scikit-learn takes", "The folds that choose the pruning strength."),
    "monotonic_cst": (
        "1, 0 or -1 for each column of X",
        "As in scikit-learn: whether the value, or the second class's share, only rises or only falls with it.",
    ),
    "criterion": (
        f"{OPTIONS['criterion'].domain.words}, or a function",
        f"{OPTIONS['criterion'].help} A classifier also takes a function from a node's class shares to its impurity.",
    ),
    "event": ("a class as it stands in y", OPTIONS["event"].help),
    "class_weight": ("'balanced', or a dict from class to weight", "What a row of each class weighs."),
    "cost": ("a dict from a class, or a pair (true, said), to a number", "What a mistake costs. Others cost 1."),
    "monotone": ("a dict from column to '+' or '-'", OPTIONS["monotone"].help),
    "ordinal": ("a dict from column to its levels, lowest first", "Categories with an order, to be cut like numbers."),
    "count": (OPTIONS["count"].domain.words, "How many cases each row stands for."),
}


def _as_declared(option: Option) -> tuple[str, str]:
    domain = option.domain
    is_only_choices = domain.choices and domain.words == one_of(*domain.choices).words
    return (one_of(*map(repr, domain.choices)).words if is_only_choices else domain.words), option.help


DESCRIPTIONS = {name: _as_declared(option) for name, option in OPTIONS.items()} | PYTHON_ONLY


def _entry(name: str, default: object) -> str:
    values, meaning = DESCRIPTIONS[name]
    return f"{name} : {values}, default {default!r}\n" + textwrap.indent(textwrap.fill(meaning, WIDTH), "    ")


def _fill_in(documented: Callable[..., object], entries: Iterable[str]) -> None:
    # Python keeps no docstrings under -OO.
    if documented.__doc__:
        documented.__doc__ = inspect.cleandoc(documented.__doc__).replace(PLACEHOLDER, "\n".join(entries))


def with_parameters(estimator: Documented) -> Documented:
    """List all that the class takes in its docstring."""
    parameters = inspect.signature(estimator).parameters.values()
    _fill_in(estimator, (_entry(each.name, each.default) for each in parameters if each.name in DESCRIPTIONS))
    return estimator


def with_options(names: Iterable[str]) -> Callable[[Documented], Documented]:
    """List these options in the docstring of a function that takes them as keywords."""

    def decorate(function: Documented) -> Documented:
        _fill_in(function, (_entry(name, OPTIONS[name].default) for name in names))
        return function

    return decorate
