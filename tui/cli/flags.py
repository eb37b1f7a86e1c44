"""The flags that follow from the declared options."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from ...core.base.errors import unknown
from ...core.base.options import NAMES, SWITCH, Option
from ...core.settings.choices import OPTIONS
from ...sample_data import FOLDER, SAMPLES
from .naming import flags_of
from .running import reporting

Given = Mapping[str, Any]
ALL_GROUPS = ("Reading", "Columns", "Algorithm", "Size", "Pruning", "Scoring")

TableFile = Annotated[
    Path,
    typer.Argument(
        metavar="FILE",
        help="A table: CSV or other text, a workbook, Parquet or ARFF; sample:titanic; or - for standard input.",
        readable=False,
    ),
]
ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", help="A .treelab file.", readable=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print exact figures as JSON.")]
DataFile = Annotated[
    Path | None,
    typer.Option("--data", metavar="FILE", help="The model's training file, if it has moved.", readable=False),
]


def located(path: Path) -> Path:
    """A bundled sample's file for `sample:NAME`; any other path as it is."""
    name, samples = str(path).removeprefix("sample:"), [Path(each).stem for each in SAMPLES]
    if name == str(path):
        return path
    if name.removesuffix(".csv") not in samples:
        raise unknown("sample", name, samples)
    return FOLDER / f"{name.removesuffix('.csv')}.csv"


def _parameter(option: Option) -> inspect.Parameter:
    domain = option.domain
    about = option.help + ("" if option.default in (None, False, ()) else f" Default: {option.default}.")
    kind: object = list[str] | None if domain is NAMES else bool | None if domain is SWITCH else str | None

    def complete(incomplete: str) -> list[str]:
        return [choice for choice in domain.choices if choice.startswith(incomplete)]

    flag = "/".join(flags_of(option))
    extras: dict[str, Any] = {} if domain is SWITCH else {"metavar": domain.metavar}
    extras |= {"autocompletion": complete} if domain.choices else {}
    default = typer.Option(None, flag, help=about, show_default=False, **extras)
    return inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)


def _value(option: Option, typed: bool | str | list[str]) -> Any:
    return typed if isinstance(typed, bool) else option.parse(",".join(typed) if isinstance(typed, list) else typed)


def command(*groups: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command these groups' flags. Those that the user typed reach it, parsed, as `given`."""
    options = [option for group in groups for option in OPTIONS.values() if option.group == group]

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        own = [each for each in inspect.signature(function).parameters.values() if each.name != "given"]

        @wraps(function)
        def run(**values: Any) -> None:
            with reporting():
                typed = {option: values.pop(option.name) for option in options}
                given = {option.name: _value(option, text) for option, text in typed.items() if text not in (None, [])}
                values |= {"file": located(values["file"])} if values.get("file") else {}
                function(**values, **({"given": given} if groups else {}))

        parameters = [*own, *map(_parameter, options)]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate
