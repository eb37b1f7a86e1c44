"""The export formats. A new one is a file in this folder and an entry in FORMATS."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..base.errors import TreelabError, listing, unknown
from ..base.notes import Setting
from ..base.progress import stage
from .derivation import as_derivation
from .document import to_latex, to_markdown
from .dot import as_dot
from .leaves import require_one_tree
from .mermaid import as_mermaid
from .nodes import as_json
from .picture import as_picture
from .plain import as_rules, as_text
from .predictions import require_classes
from .python import as_python
from .report import as_report
from .request import Export, ExportRequest
from .sql import as_sql

__all__ = ["FORMATS", "Export", "ExportRequest", "Format", "export", "format_for"]

CODE_OPTIONS = ("leaf", "proba", "dialect", "segment")


@dataclass(frozen=True)
class Format:
    name: str
    endings: tuple[str, ...]
    about: str
    write: Callable[[ExportRequest], Export]
    binary: bool = False
    needs_rows: bool = False
    # Which of the options in CODE_OPTIONS it takes.
    options: tuple[str, ...] = ()


FORMATS = {
    each.name: each
    for each in (
        Format("png", (".png",), "a picture", partial(as_picture, "png"), binary=True),
        Format("svg", (".svg",), "a picture that scales", partial(as_picture, "svg")),
        Format("pdf", (".pdf",), "a picture to print", partial(as_picture, "pdf"), binary=True),
        Format(
            "html",
            (".html", ".htm"),
            "a report: findings, segments, the tree and its working",
            as_report,
            needs_rows=True,
        ),
        Format(
            "markdown",
            (".md", ".markdown"),
            "the whole derivation, node by node",
            partial(as_derivation, to_markdown),
            needs_rows=True,
        ),
        Format(
            "latex", (".tex",), "the whole derivation, for XeLaTeX", partial(as_derivation, to_latex), needs_rows=True
        ),
        Format("text", (".txt",), "the tree, indented", as_text),
        Format("rules", (".rules",), "an if-then line for each leaf", as_rules),
        Format("sql", (".sql",), "one SELECT that predicts", as_sql, options=CODE_OPTIONS),
        Format(
            "python", (".py",), "a module that predicts, with no dependencies", as_python, options=("leaf", "proba")
        ),
        Format("json", (".json",), "a flat table of nodes", as_json),
        Format("dot", (".dot", ".gv"), "Graphviz source", as_dot),
        Format("mermaid", (".mmd", ".mermaid"), "a Mermaid flowchart", as_mermaid),
    )
}


def format_for(name: str | None, path: Path | None, implies_sql: bool = False) -> Format:
    """The format with this name, or else the one that the file's ending stands for, or else text or SQL."""
    if name is not None:
        if name.lower() not in FORMATS:
            raise unknown("format", name, FORMATS)
        return FORMATS[name.lower()]
    if path is None:
        return FORMATS["sql" if implies_sql else "text"]
    for each in FORMATS.values():
        if path.suffix.lower() in each.endings:
            return each
    raise TreelabError(
        f"The ending of {path.name} names no format. Give ",
        Setting("format"),
        f" with one of: {listing([*FORMATS], len(FORMATS))}.",
        code="no-format",
    )


def _check_code_options(request: ExportRequest, form: Format) -> None:
    for option in CODE_OPTIONS:
        value = getattr(request, option)
        if value is not None and value is not False and option not in form.options:
            suited = " and ".join(each.name for each in FORMATS.values() if option in each.options)
            raise TreelabError(Setting(option), f" is for {suited}, and does not suit {form.name}.", code="needs-sql")
    if request.proba:
        require_classes(request.model.schema)
    if request.leaf:
        require_one_tree(request.trees)


def export(request: ExportRequest, form: Format) -> Export:
    _check_code_options(request, form)
    with stage(f"Exporting {form.name}"):
        return form.write(request)
