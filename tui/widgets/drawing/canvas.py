"""A window of cells to draw on. Whatever falls outside it is dropped."""

from enum import IntEnum
from functools import cache
from itertools import groupby
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from ....core.base.text import width as text_width

# Every joint of thin and thick lines, by the digits in base 3 of its up, down, left and right.
JOINTS = " ╶╺╴─╼╸╾━╷╭┍╮┬┮┑┭┯╻┎┏┒┰┲┓┱┳╵╰┕╯┴┶┙┵┷│├┝┤┼┾┥┽┿╽┟┢┧╁╆┪╅╈╹┖┗┚┸┺┛┹┻╿┞┡┦╀╄┩╃╇┃┠┣┨╂╊┫╉╋"
# The second cell of a wide character.
COVERED = ""


class Stroke(IntEnum):
    NONE = 0
    THIN = 1
    THICK = 2


def joint(up: int = 0, down: int = 0, left: int = 0, right: int = 0) -> str:
    """The character in which lines of these strokes meet."""
    return JOINTS[27 * up + 9 * down + 3 * left + right]


class Cell(NamedTuple):
    text: str
    style: Style | str


@cache
def _cells_of(character: str) -> int:
    return text_width(character)


class Canvas:
    def __init__(self, left: int, width: int, height: int) -> None:
        """`left` is the x of the first column in sight."""
        self.left = left
        self.width = width
        self._rows = [[Cell(" ", "")] * width for _ in range(height)]

    def shows(self, first: int, last: int) -> bool:
        return last >= self.left and first < self.left + self.width

    def write(self, x: int, y: int, text: str, style: Style | str = "") -> int:
        """Returns the x after the text."""
        if not 0 <= y < len(self._rows):
            return x + text_width(text)
        row = self._rows[y]
        for character in text:
            column = x - self.left
            cells = _cells_of(character)
            x += cells
            if cells == 0 and 0 < column <= self.width:
                # A combining mark rides on the character before it.
                row[column - 1] = row[column - 1]._replace(text=row[column - 1].text + character)
            elif cells and column >= 0 and column + cells <= self.width:
                self._clear_wide(row, column)
                row[column] = Cell(character, style)
                if cells == 2:
                    row[column + 1] = Cell(COVERED, style)
        return x

    def _clear_wide(self, row: list[Cell], column: int) -> None:
        """Writing over half of a wide character takes away the other half."""
        if row[column].text == COVERED:
            row[column - 1] = Cell(" ", "")
        elif column + 1 < self.width and row[column + 1].text == COVERED:
            row[column + 1] = Cell(" ", "")

    def write_styled(self, x: int, y: int, text: Text) -> None:
        """Each character takes the style of the last span that covers it."""
        self.write(x, y, text.plain, text.style)
        for start, end, style in text.spans:
            self.write(x + text_width(text.plain[:start]), y, text.plain[start:end], style)

    def line(self, y: int) -> Text:
        text = Text(end="")
        for style, run in groupby(self._rows[y] if y < len(self._rows) else [], key=lambda cell: cell.style):
            text.append("".join(cell.text for cell in run), style)
        return text
