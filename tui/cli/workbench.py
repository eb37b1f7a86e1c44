"""treelab open, which is also what plain `treelab` does."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ...core.base.errors import TreelabError, did_you_mean
from ...core.io.addresses import address_at
from ...core.io.folders import refuse_url
from ...core.io.sources import STANDARD_INPUT
from ...core.settings.choices import Choices
from ...sample_data import SAMPLES
from .flags import ALL_GROUPS, DataFile, Given, command


def _check_exists(file: Path) -> None:
    if address_at(file):
        return
    refuse_url(file)
    if file == STANDARD_INPUT:
        raise TreelabError("The workbench takes its keys from standard input. Name a file, or use `treelab fit -`.")
    if not Path(file).exists():
        if file.name in SAMPLES:
            hint = f" The bundled sample is sample:{file.stem}."
        else:
            # A mistyped command is taken for a file.
            hint = did_you_mean(str(file), ("describe", "gains", "fit", "predict", "export"))
        raise TreelabError(f"Cannot read {file}: there is no such file.{hint}")


@command(*ALL_GROUPS)
def workbench(
    given: Given,
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE]",
            help="A table, a PostgreSQL URL, a saved .treelab file, or a sample such as sample:titanic.",
            readable=False,
        ),
    ] = None,
    data: DataFile = None,
) -> None:
    """Open the workbench on a table or a saved tree. `treelab FILE` is short for this.

    Example: treelab weather.csv --algorithm id3
    """
    # Refuse bad flags here, before the screen is taken over.
    Choices().changed(given)
    if file is not None:
        _check_exists(file)
    if not (sys.stdout.isatty() and sys.stdin.isatty()):
        raise TreelabError("The workbench needs a terminal, and this is not one. `treelab fit FILE` prints a tree.")
    from ...core.workbench.opening import Request
    from ..running import run

    raise typer.Exit(run(Request(file, given, data) if file else None))
