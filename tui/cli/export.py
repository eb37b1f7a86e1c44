"""treelab export"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ...core import export as exports
from ...core.base.errors import TreelabError
from ...core.base.files import write_bytes
from ...core.base.notes import Part
from ...core.experiment import model_file
from ...core.experiment.reopening import reopen_unaltered
from ...core.export.dialects import DIALECTS, PORTABLE
from .flags import DataFile, ModelFile, command
from .naming import as_flag
from .output import print_notes
from .replacing import Force, check_export_output
from .running import watched


def _renames(pairs: list[str], known: set[str]) -> dict[str, str]:
    """A name may itself hold an equals sign, as the class <=50K does."""
    renames = {}
    for pair in pairs:
        cuts = [at for at, character in enumerate(pair) if character == "="]
        if not cuts:
            raise TreelabError(f"--rename takes OLD=NEW, not {pair!r}.")
        at = next((at for at in reversed(cuts) if pair[:at] in known), cuts[0])
        renames[pair[:at]] = pair[at + 1 :]
    return renames


def _dialect_help() -> str:
    run = ", ".join(name for name, each in DIALECTS.items() if each.is_run and each is not PORTABLE)
    not_run = ", ".join(name for name, each in DIALECTS.items() if not each.is_run)
    return f"Whose SQL to write: {run}; or, not run by treelab's tests, {not_run}. Default: {PORTABLE.title}."


@command()
def export(
    model: ModelFile,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="The file to write; its ending gives the format.", readable=False
        ),
    ] = None,
    form: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help=", ".join(exports.FORMATS) + ".",
            autocompletion=lambda: list(exports.FORMATS),
        ),
    ] = None,
    table: Annotated[
        str, typer.Option("--table", metavar="NAME", help="The table that the SQL selects from.")
    ] = "data",
    dialect: Annotated[
        str | None,
        typer.Option("--dialect", metavar="ENGINE", help=_dialect_help(), autocompletion=lambda: list(DIALECTS)),
    ] = None,
    segment: Annotated[
        str | None,
        typer.Option("--segment", metavar="LEAF,LEAF", help="SQL that selects only the rows of these leaves."),
    ] = None,
    leaf: Annotated[bool, typer.Option("--leaf", help="In SQL or Python, add the number of each row's leaf.")] = False,
    proba: Annotated[bool, typer.Option("--proba", help="In SQL or Python, add each class's share.")] = False,
    data: DataFile = None,
    rename: Annotated[
        list[str] | None,
        typer.Option("--rename", metavar="OLD=NEW", help="A display name for a feature or class; may be repeated."),
    ] = None,
    depth: Annotated[
        int | None,
        typer.Option("--depth", metavar="N", help="How deep to go. Default: a page, or 40 nodes in a derivation."),
    ] = None,
    tree: Annotated[
        int | None, typer.Option("--tree", metavar="N", help="One of a forest's trees, counted from 1.")
    ] = None,
    all_values: Annotated[
        bool, typer.Option("--all-values", help="In a report or derivation, show the values of unused columns too.")
    ] = False,
    force: Force = False,
) -> None:
    """Write a model as a picture, a report, a derivation, rules or code.

    Example: treelab export titanic.treelab --rename 0=died --rename 1=survived -o tree.png
    """
    chosen = exports.format_for(form, output, implies_sql=dialect is not None or segment is not None)
    if chosen.binary and output is None and sys.stdout.isatty():
        raise TreelabError(f"A terminal cannot show {chosen.name}. Name a file with -o.")

    def work() -> exports.Export:
        saved = model_file.load(model)
        if output:
            check_export_output(output, [model, data, *saved.files], force)
        renames = _renames(rename or [], set(saved.model.schema.names))
        request = exports.ExportRequest(
            saved.model,
            table,
            renames,
            depth,
            tree,
            saved.choices.reading,
            label_type=saved.label_type,
            naming=as_flag,
            all_values=all_values,
            leaf=leaf,
            proba=proba,
            dialect=dialect,
            segment=segment,
        )
        notes: Sequence[Part] = []
        if chosen.needs_rows:
            experiment, fitted, notes = reopen_unaltered(saved, model, data)
            request = replace(request, model=fitted, experiment=experiment)
        result = exports.export(request, chosen)
        if output:
            write_bytes(output, result.data)
        return replace(result, notes=[*notes, *result.notes])

    result = watched(work)
    if not output:
        sys.stdout.buffer.write(result.data)
    print_notes(result.notes)
