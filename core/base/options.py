"""How an option is declared, once, for the flags, the estimators, the forms and the model file."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypeVar

from .errors import TreelabError
from .notes import Setting

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Value = TypeVar("Value")
Options = TypeVar("Options", bound="DataclassInstance")


@dataclass(frozen=True)
class Domain:
    """The values that an option takes, and how they are typed."""

    # What completes "… must be", in a refusal.
    words: str
    holds: Callable[[Any], bool]
    parse: Callable[[str], Any] = str
    metavar: str = "TEXT"
    choices: tuple[str, ...] = ()
    # The values that read better in other words than they are typed in, each with those words.
    labels: tuple[tuple[str, str], ...] = ()
    # For a value that is a list, what stands between its items. Its flag may then be repeated.
    separator: str = ""
    # The opposite of `parse`, for a value that `typed` cannot write.
    write: Callable[[Any], str] | None = None


def is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def count_or_share(text: str) -> int | float:
    return int(text) if text.lstrip("+-").isdigit() else float(text)


def one_of(*choices: str) -> Domain:
    return Domain("one of " + ", ".join(choices), lambda v: v in choices, str.lower, "|".join(choices), choices)


def labelled(labels: Mapping[str, str]) -> Domain:
    """One of the keys, which a form shows by its label."""
    return replace(one_of(*labels), labels=tuple(labels.items()))


def whole(least: int, most: float = 10**9) -> Domain:
    words = f"a whole number from {least} to {most:,}"
    return Domain(words, lambda v: is_whole(v) and least <= v <= most, int, "N")


def number(words: str, holds: Callable[[float], bool]) -> Domain:
    return Domain(f"a number {words}", lambda v: is_number(v) and holds(v), float, "X")


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(",") if name.strip())


TEXT = Domain("text", lambda v: isinstance(v, str))
SWITCH = Domain("True or False", lambda v: v in (True, False), lambda text: text == "True")
NAMES = Domain(
    "a list of names",
    lambda v: isinstance(v, tuple | list) and all(isinstance(n, str) for n in v),
    _names,
    "A,B",
    separator=",",
)


@dataclass(frozen=True)
class Option:
    name: str
    default: Any
    domain: Domain
    help: str
    group: str
    # For a switch with three states, the name for turning it off.
    opposite: str = ""
    # What a form calls the option, and what it says of one that has no value.
    label: str = field(kw_only=True)
    unset: str = field(kw_only=True)

    def typed(self, value: object) -> str:
        """The value as one would type it."""
        return self.domain.write(value) if self.domain.write and value is not None else typed(value)

    def in_words(self, value: object) -> str:
        if value is None or value == ():
            return self.unset
        if isinstance(value, bool):
            return "yes" if value else "no"
        text = self.typed(value)
        return dict(self.domain.labels).get(text, text)

    def check(self, value: Any) -> None:
        left_unset = value is None and self.default is None
        if not left_unset and not self.domain.holds(value):
            raise self._refusal(value)

    def parse(self, text: str) -> Any:
        """The value that was typed; nothing at all stands for the default."""
        if not text:
            return self.default
        try:
            value = self.domain.parse(text)
        except ValueError:
            raise self._refusal(text) from None
        self.check(value)
        return value

    def _refusal(self, value: object) -> TreelabError:
        return TreelabError(Setting(self.name), f" must be {self.domain.words}, not {value!r}.", code="bad-value")


def typed(value: object) -> str:
    """An option's value as one would type it."""
    if isinstance(value, Mapping):
        names = [":".join(key) if isinstance(key, tuple) else key for key in value]
        return ",".join(f"{name}={item}" for name, item in zip(names, value.values(), strict=True))
    if isinstance(value, tuple | list):
        return ",".join(value)
    return "" if value is None else str(value)


def option(
    default: Value, domain: Domain, group: str, help: str, opposite: str = "", *, label: str, unset: str = "automatic"
) -> Value:
    """A dataclass field that declares an option. The field's name is the option's."""
    declaration = {"domain": domain, "help": help, "group": group, "opposite": opposite, "label": label, "unset": unset}
    return field(default=default, metadata={"option": declaration})


@cache
def _declared_by(kind: type) -> tuple[Option, ...]:
    return tuple(Option(f.name, f.default, **f.metadata["option"]) for f in fields(kind) if "option" in f.metadata)


def declared(record: "DataclassInstance | type[DataclassInstance]") -> tuple[Option, ...]:
    kind: type = record if isinstance(record, type) else type(record)
    return _declared_by(kind)


def checked(record: Options) -> Options:
    for each in declared(record):
        value = getattr(record, each.name)
        if value is not each.default:
            each.check(value)
    return record


def updated(record: Options, values: Mapping[str, Any]) -> Options:
    """The record with those of the values that belong to it."""
    own = {}
    for each in declared(record):
        if each.name in values and values[each.name] is not getattr(record, each.name):
            value = values[each.name]
            # JSON and Python's users give lists, where the records hold tuples.
            own[each.name] = tuple(value) if isinstance(value, list) else value
    return checked(replace(record, **own) if own else record)
