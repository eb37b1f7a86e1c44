"""The gains chart: the share of all events that is reached by going down the segments, as inline SVG."""

from collections.abc import Iterator

import numpy as np

from ...analysis.targeting import Targeting, targeting_of_dataset, targeting_of_segments
from ..markup import element, quoted, text_element
from .study import Study

# The picture's size, and the edges of the plot inside it.
WIDTH, HEIGHT = 640, 340
LEFT, RIGHT, TOP, BOTTOM = 64, 620, 12, 290
TICKS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
MOST_POINTS = 400
KEY_LEFT = RIGHT - 180
KEY_LINE = 20


def _x(share: float) -> float:
    return round(LEFT + share * (RIGHT - LEFT), 1)


def _y(share: float) -> float:
    return round(BOTTOM - share * (BOTTOM - TOP), 1)


def _label(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{quoted(text)}</text>'


def _axes() -> Iterator[str]:
    for tick in TICKS:
        yield f'<path class="grid" d="M{LEFT} {_y(tick)}H{RIGHT}M{_x(tick)} {TOP}V{BOTTOM}"/>'
        yield _label(LEFT - 8, _y(tick) + 4, f"{tick:.0%}", "end")
        yield _label(_x(tick), BOTTOM + 18, f"{tick:.0%}", "middle")
    yield _label(_x(0.5), HEIGHT - 8, "Share of rows selected, best segments first", "middle")
    yield f'<g transform="rotate(-90)">{_label(-_y(0.5), 14, "Share of events reached", "middle")}</g>'


def _points(targeting: Targeting) -> str:
    kept = np.unique(np.linspace(0, len(targeting) - 1, MOST_POINTS).round().astype(int))
    pairs = zip(targeting.selected_share[kept].tolist(), targeting.captured[kept].tolist(), strict=True)
    return " ".join(f"{_x(selected)},{_y(captured)}" for selected, captured in [(0.0, 0.0), *pairs])


def _chart(curves: dict[str, Targeting]) -> str:
    """The first curve is the one to go by."""
    styles = ("leading", "second")
    lines = [(name, style, _points(curves[name])) for name, style in zip(curves, styles, strict=False)]
    lines.append(("selecting at random", "chance", f"{_x(0)},{_y(0)} {_x(1)},{_y(1)}"))
    parts = list(_axes())
    for place, (name, style, points) in enumerate(lines):
        y = BOTTOM - KEY_LINE * (len(lines) - place)
        parts.append(f'<polyline class="{style}" points="{points}"/>')
        parts.append(f'<path class="{style}" d="M{KEY_LEFT} {y}h30"/>{_label(KEY_LEFT + 38, y + 4, name, "start")}')
    return f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="Gains chart">{"".join(parts)}</svg>'


def gains_section(study: Study) -> Iterator[str]:
    segments, test = study.segments, study.experiment.test
    if segments is None or study.tree.root.is_leaf:
        return
    curves = {}
    if test:
        curves["held-out rows"] = targeting_of_dataset(study.shown, segments.event, test)
    curves["training rows"] = targeting_of_segments(segments)
    curves = {name: targeting for name, targeting in curves.items() if targeting.total.events > 0}
    if not curves:
        return
    event = f"{study.words.target} = {study.words.label(segments.event)}"
    caption = (
        f"How many of the rows with {event} are reached by selecting segments in the tree's order. "
        "The further a line stands above the diagonal, the more the tree helps."
    )
    yield text_element("h2", "Gains")
    yield element("figure", _chart(curves) + text_element("figcaption", caption), "chart")
