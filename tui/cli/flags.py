"""The flags that follow from the declared options."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from ...core.base.options import SWITCH, Option
from ...core.io.samples import located
from ...core.settings.choices import OPTIONS
from .naming import flags_of
from .running import reporting

Given = Mapping[str, Any]
ALL_GROUPS = ("Reading", "Columns", "Algorithm", "Size", "Pruning", "Scoring")

TableFile = Annotated[
    Path,
    typer.Argument(
        metavar="FILE",
        help="A table: CSV or other text, JSON, a workbook, Parquet or a folder of it, Feather, ARFF, Stata, SAS, "
        "SPSS, SQLite or DuckDB; a PostgreSQL URL; sample:titanic; or - for standard input.",
        readable=False,
    ),
]
ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", help="A .treelab file.", readable=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print exact figures as JSON.")]
DataFile = Annotated[
    Path | None,
    typer.Option(
        "--data", metavar="FILE", help="The model's training file, if it has moved, or its URL.", readable=False
    ),
]


def _parameter(option: Option) -> inspect.Parameter:
    """The parameter from which Typer makes an option's flag. Its value is None unless the user types the flag."""
    domain = option.domain
    about = option.help
    if option.default not in (None, False, ()):
        about += f" Default: {option.default}."

    def complete(incomplete: str) -> list[str]:
        return [choice for choice in domain.choices if choice.startswith(incomplete)]

    kind: object
    if domain is SWITCH:
        kind = bool | None
    elif domain.separator:
        kind = list[str] | None
    else:
        kind = str | None
    default = typer.Option(
        None,
        "/".join(flags_of(option)),
        help=about,
        show_default=False,
        metavar=None if domain is SWITCH else domain.metavar,
        autocompletion=complete if domain.choices else None,
    )
    return inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)


def _value(option: Option, typed: bool | str | list[str]) -> Any:
    if isinstance(typed, bool):
        return typed
    if isinstance(typed, list):
        return option.parse(option.domain.separator.join(typed))
    return option.parse(typed)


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
                if values.get("file"):
                    values["file"] = located(values["file"])
                if groups:
                    values["given"] = given
                function(**values)

        # Typer reads a command's flags from its signature.
        parameters = [*own, *map(_parameter, options)]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate
