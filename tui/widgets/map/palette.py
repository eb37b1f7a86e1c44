"""The map's colours and shapes."""

from dataclasses import dataclass
from functools import lru_cache

from rich.style import Style
from textual.color import Color, Gradient
from textual.widget import Widget

from ....core.export.colours import class_colour
from ...styled_text import ThemeStyles, theme_styles

# A shape for each class, so that no meaning rests on colour alone. The hollow ones are for thinner density.
SHAPES = "●▲■◆▼★◀▶"
HOLLOW_SHAPES = "○△□◇▽☆◁▷"
# In regression, the shapes above that stand for the low, the middle and the high third of the scale.
VALUE_SHAPES = tuple(SHAPES.index(shape) for shape in "▼●▲")
# Blue to orange stays in order under colour blindness.
DARK_SCALE = Gradient.from_colors("#5b7cfa", "#2fb5c9", "#b9c46a", "#ffb02e", "#ff6b3d")
LIGHT_SCALE = Gradient.from_colors("#2b4fd0", "#128fa6", "#8c9a2c", "#e08a00", "#d9480f")


@lru_cache(4096)
def coloured(ink: Color, paper: Color | None = None, bold: bool = False) -> Style:
    return Style(color=ink.rich_color, bgcolor=paper.rich_color if paper else None, bold=bold)


@dataclass(frozen=True)
class Palette:
    """All that painting needs of the theme, so that it can be done off the UI thread."""

    background: Color
    foreground: Color
    accent: Color
    styles: ThemeStyles
    dark: bool
    colourless: bool

    @classmethod
    def of(cls, widget: Widget) -> "Palette":
        theme = widget.app.current_theme
        plain_foreground = "#ffffff" if theme.dark else "#000000"
        return cls(
            background=widget.background_colors[1],
            foreground=Color.parse(plain_foreground),
            accent=Color.parse(theme.accent or theme.primary),
            styles=theme_styles(widget),
            dark=theme.dark,
            colourless=widget.app.no_color,
        )

    def of_class(self, code: int) -> Color:
        return Color.parse(class_colour(code))

    def of_height(self, height: float) -> Color:
        """The colour at a place on the scale, from 0 to 1."""
        return (DARK_SCALE if self.dark else LIGHT_SCALE).get_color(height)


def shape_of_height(height: float) -> int:
    return VALUE_SHAPES[min(int(height * len(VALUE_SHAPES)), len(VALUE_SHAPES) - 1)]


def glyph(shape: int, thinness: int = 0) -> str:
    """A shape in full; hollow at a thinness of 1; and only a dot beyond that."""
    if thinness > 1:
        return "·"
    shapes = HOLLOW_SHAPES if thinness else SHAPES
    return shapes[shape % len(shapes)]
