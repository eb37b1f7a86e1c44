"""The `treelab` command."""

import gc
import os
import sys
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

# New objects between collections. At Python's 700, redraws soon bring on a full one, which stalls a key for 0.1 s.
COLLECT_AFTER = 20_000
# Each command's module, which holds a function of the module's name.
COMMANDS = {
    "open": "workbench",
    "describe": "describe",
    "gains": "gains",
    "fit": "fit",
    "predict": "predict",
    "segments": "segments",
    "export": "export",
    "worksheet": "worksheet",
}
OWN_OPTIONS = ("--help", "-h", "--version", "--install-completion", "--show-completion")
EXAMPLES = """\b
Examples:
  treelab                                  pick a sample or a file
  treelab sample:titanic --algorithm c45   step through a tree (short for `treelab open`)
  treelab fit titanic.csv --cv 5 -o t.treelab
  treelab predict t.treelab new.csv --proba -o predictions.csv
  treelab export t.treelab -o tree.png"""


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"treelab {version('treelab')}")
        raise typer.Exit


def _root(
    version: bool = typer.Option(False, "--version", callback=_version, is_eager=True, help="Show the version."),
) -> None:
    """A workbench for decision trees: ID3, C4.5 and CART, with every number explained."""


def _without_passwords(arguments: list[str]) -> list[str]:
    """Before they are parsed, since Typer quotes a wrong argument, and makes a Path that drops a URL's slashes."""
    if not any("://" in argument for argument in arguments):
        return arguments
    from ...core.io.addresses import admitted
    from .running import reporting

    def safe(argument: str) -> str:
        if not argument.startswith("--"):
            return admitted(argument)
        flag, sign, value = argument.partition("=")
        return flag + sign + admitted(value)

    with reporting():
        return [safe(argument) for argument in arguments]


class _Commands(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Whatever names no command is for `open`; but a first word that is being completed may still become one."""
        args = _without_passwords(args)
        named = args[0] in (*COMMANDS, *OWN_OPTIONS) if args else "_TREELAB_COMPLETE" in os.environ
        return super().parse_args(ctx, args if named else ["open", *args])


def build(only: str | None = None) -> typer.Typer:
    """A run imports and registers only the command that it needs."""
    app = typer.Typer(
        cls=_Commands,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        epilog=EXAMPLES,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_root)
    for name, module in COMMANDS.items():
        if only in (None, name):
            app.command(name)(getattr(import_module(f".{module}", __package__), module))
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # treelab multiplies no large matrices, and starting OpenBLAS's threads would slow every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # What the imports make lives to the end, so the collector need never look at it.
    gc.disable()
    try:
        first_word = sys.argv[1] if len(sys.argv) > 1 else None
        app = build(first_word if first_word in COMMANDS else None)
        gc.freeze()
        gc.set_threshold(COLLECT_AFTER)
        gc.enable()
        app(prog_name="treelab")
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.freeze()
