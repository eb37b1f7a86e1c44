"""One self-contained page for a manager: what was found, the segments, the chart and the tree, then the arithmetic.

A section is a file in this folder and an entry in SECTIONS. One that has nothing to say yields nothing.
"""

from collections.abc import Callable, Iterable
from importlib.resources import files

from ...base.errors import counted
from ..markup import HEAD, text_element
from ..request import Export, ExportRequest
from ..tree_figure import title_of
from .findings import findings_section
from .gains import gains_section
from .nodes import nodes_section
from .scores import scores_section
from .segments import segments_section
from .steps import steps_section
from .study import Study
from .tree import tree_section

SECTIONS: tuple[Callable[[Study], Iterable[str]], ...] = (
    findings_section,
    segments_section,
    gains_section,
    tree_section,
    steps_section,
    scores_section,
    nodes_section,
)


def _source(study: Study) -> str:
    experiment = study.experiment
    parts = [experiment.table.name, counted(experiment.train.case_count, "training row")]
    if experiment.test:
        parts.append(counted(experiment.test.case_count, "held-out row"))
    return " · ".join(parts)


def as_report(request: ExportRequest) -> Export:
    study = Study.of(request)
    title = title_of(request)
    stylesheet = files(__package__).joinpath("report.css").read_text("utf-8")
    lines = [
        HEAD,
        text_element("title", title),
        f"<style>{stylesheet}</style></head><body>",
        text_element("h1", title),
        text_element("p", _source(study), "aside"),
        *(line for section in SECTIONS for line in section(study)),
        "</body></html>",
    ]
    return Export.of(lines, study.figure.notes)
