"""The report's picture of the tree, with its legend."""

from collections.abc import Iterator

from ..dot import graph_lines, layout_attributes
from ..markup import element, quoted, text_element
from ..picture import run_graphviz, svg_element
from ..request import Export
from ..shading import Shading
from .study import Study


def _legend(shading: Shading) -> str:
    swatches = (f'<span style="background:{each.fill}">{quoted(each.text)}</span>' for each in shading.swatches)
    return element("p", f"{quoted(shading.meaning)}: {' '.join(swatches)}", "legend")


def tree_section(study: Study) -> Iterator[str]:
    figure = study.figure
    has_working = not study.is_of_forest
    source = Export.of(graph_lines(figure.boxes, layout_attributes(figure), links=has_working))
    picture = svg_element(run_graphviz("svg", source))
    caption = quoted(" ".join([*figure.remarks, *map(study.words.say, figure.notes)]))
    if has_working:
        caption += " " + text_element("span", "Click a node for its gains and working.", "on-screen")
    inside = _legend(figure.shading) + element("div", picture) + element("figcaption", caption)
    yield text_element("h2", "The tree")
    # At a depth that the user chose, the picture keeps its size and scrolls sideways.
    yield element("figure", inside, "tree" if figure.layout else "wide")
