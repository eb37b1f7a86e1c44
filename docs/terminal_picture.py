"""A terminal's screens as one SVG picture, which plays them in turn if there are several.

Blocks and lines are drawn as shapes, as a terminal draws them: a font's own leave gaps between the cells.
The viewer's fonts draw the text, so that the picture fetches nothing.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby

from rich.cells import cell_len
from rich.style import Style
from textual.strip import Strip

CELL_WIDTH, CELL_HEIGHT = 8, 16
BASELINE = 12
FONT = "13.3px 'DejaVu Sans Mono', Menlo, Consolas, monospace"
SECONDS_PER_SCREEN = 1.3
PLAIN = Style(color="white", bgcolor="black")

# Left, top, width and height within a cell.
Box = tuple[float, float, float, float]
BLOCKS: dict[str, Box] = {
    **{block: (0, 16 - 2 * eighths, 8, 2 * eighths) for eighths, block in enumerate("▁▂▃▄▅▆▇█", 1)},
    **{block: (0, 0, eighths, 16) for eighths, block in enumerate("▏▎▍▌▋▊▉", 1)},
    "▀": (0, 0, 8, 8),
    "▔": (0, 0, 8, 2),
    "▐": (4, 0, 4, 16),
    "▕": (7, 0, 1, 16),
}
# The arms of a line-drawing character, by the words of its Unicode name.
LIGHT_ARMS: dict[str, Box] = {
    "LEFT": (0, 8, 5, 1),
    "RIGHT": (4, 8, 4, 1),
    "HORIZONTAL": (0, 8, 8, 1),
    "UP": (4, 0, 1, 9),
    "DOWN": (4, 8, 1, 8),
    "VERTICAL": (4, 0, 1, 16),
}
HEAVY_ARMS: dict[str, Box] = {
    "LEFT": (0, 7, 5, 2),
    "RIGHT": (3, 7, 5, 2),
    "HORIZONTAL": (0, 7, 8, 2),
    "UP": (3, 0, 2, 9),
    "DOWN": (3, 7, 2, 9),
    "VERTICAL": (3, 0, 2, 16),
}
BRAILLE_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))


def picture(screens: Sequence[Sequence[Strip]]) -> str:
    width, height = screens[0][0].cell_length * CELL_WIDTH, len(screens[0]) * CELL_HEIGHT
    # Most lines stand in several screens, so each is defined once.
    line_numbers: dict[str, int] = {}
    frames = []
    for turn, screen in enumerate(screens):
        uses = ""
        for row, strip in enumerate(screen):
            number = line_numbers.setdefault(_line(strip), len(line_numbers))
            uses += f'<use href="#line{number}" y="{row * CELL_HEIGHT}"/>'
        frames.append(f'<g class="screen" style="animation-delay:{turn * SECONDS_PER_SCREEN:g}s">{uses}</g>')
    lines = "\n".join(f'<g id="line{number}">{line}</g>' for line, number in line_numbers.items())
    style = f"text{{font:{FONT};text-anchor:middle}}" + _animation(len(screens))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" shape-rendering="crispEdges">\n'
        f"<style>{style}</style>\n<defs>\n{lines}\n</defs>\n" + "\n".join(frames) + "\n</svg>\n"
    )


def _animation(screens: int) -> str:
    """Each screen shows for its turn. Without animation the last one covers the rest."""
    if screens == 1:
        return ""
    return (
        f"@keyframes turn{{0%{{opacity:1}}{100 / screens + 0.1:.1f}%,100%{{opacity:0}}}}"
        "@media (prefers-reduced-motion:no-preference){"
        f".screen{{opacity:0;animation:turn {screens * SECONDS_PER_SCREEN:g}s step-end infinite}}}}"
    )


def _line(strip: Strip) -> str:
    backgrounds, ink = [], []
    left = 0
    for segment in strip.simplify():
        style = PLAIN + segment.style
        colour, background = style.color.get_truecolor().hex, style.bgcolor.get_truecolor().hex
        if style.reverse:
            colour, background = background, colour
        width = segment.cell_length * CELL_WIDTH
        backgrounds.append((background, left, width))
        if marks := "".join(_marks(segment.text, left)):
            weight = ' font-weight="bold"' if style.bold else ""
            ink.append(f'<g fill="{colour}"{weight}>{marks}</g>')
        left += width
    fills = []
    for background, group in groupby(backgrounds, key=lambda each: each[0]):
        run = list(group)
        width = sum(each[2] for each in run)
        fills.append(f'<path fill="{background}" d="{_outline(run[0][1], (0, 0, width, CELL_HEIGHT))}"/>')
    return "".join(fills + ink)


def _marks(text: str, left: int) -> Iterator[str]:
    """The text's shapes, and its letters, each centred in its cell."""
    outlines, letters, centres = "", "", []
    for character in text:
        width = cell_len(character) * CELL_WIDTH
        if boxes := _boxes(character):
            outlines += "".join(_outline(left, box) for box in boxes)
        elif not character.isspace():
            letters += character
            centres.append(str(left + width // 2))
        left += width
    if outlines:
        yield f'<path d="{outlines}"/>'
    if letters:
        yield f'<text x="{" ".join(centres)}" y="{BASELINE}">{escape(letters)}</text>'


def _boxes(character: str) -> list[Box]:
    if character in BLOCKS:
        return [BLOCKS[character]]
    name = unicodedata.name(character, "")
    if name.startswith("BOX DRAWINGS") and "DOUBLE" not in name and "DASH" not in name:
        return _arms(name)
    if name.startswith("BRAILLE"):
        raised = [dot for bit, dot in enumerate(BRAILLE_DOTS) if ord(character) >> bit & 1]
        return [(1 + 4 * across, 1 + 4 * down, 2, 2) for across, down in raised]
    return []


def _arms(name: str) -> list[Box]:
    """A name gives one weight for all, as in HEAVY UP AND LEFT, or one for each part, as in UP HEAVY AND LEFT LIGHT."""
    boxes = []
    for part in name.split(" AND "):
        is_heavy = "HEAVY" in part or "LIGHT" not in name
        arms = HEAVY_ARMS if is_heavy else LIGHT_ARMS
        boxes += [arms[word] for word in part.split() if word in arms]
    return boxes


def _outline(cell_left: float, box: Box) -> str:
    left, top, width, height = box
    return f"M{cell_left + left:g} {top:g}h{width:g}v{height:g}h{-width:g}z"
