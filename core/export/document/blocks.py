"""What a document is made of. Every `str` here is plain text, which the renderers quote."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...explain.lines import Line
from ...explain.tables import Grid
from ..drawing import Box

LINE_OF_HANDWRITING_MM = 8


@dataclass(frozen=True)
class Maths:
    """Notation as an `Equation` writes it, such as 'Gain(D, A)' or 'H(D₁)'. It holds none of the user's text."""

    notation: str


@dataclass(frozen=True)
class Strong:
    text: str


Inline = str | Maths | Strong


@dataclass(frozen=True)
class Heading:
    text: str
    # 1 for a section, down to 3.
    level: int = 1


class Paragraph:
    def __init__(self, *parts: Inline) -> None:
        self.parts = parts


class Question:
    """The renderers set it under its number."""

    def __init__(self, number: int, *parts: Inline) -> None:
        self.number = number
        self.parts = parts

    @property
    def paragraph(self) -> Paragraph:
        return Paragraph(Strong(f"{self.number}."), " ", *self.parts)


@dataclass(frozen=True)
class Table:
    grid: Grid


@dataclass(frozen=True)
class Working:
    """Equations, one under another, each with its remark. A line that has none is set as words."""

    lines: Sequence[Line]


@dataclass(frozen=True)
class Room:
    """Blank paper for an answer, so many lines of handwriting high."""

    lines: int

    @property
    def millimetres(self) -> int:
        return self.lines * LINE_OF_HANDWRITING_MM


@dataclass(frozen=True)
class PageBreak:
    pass


@dataclass(frozen=True)
class Drawing:
    """A tree, as `drawing.boxes` gives it."""

    boxes: Sequence[Box]


Block = Heading | Paragraph | Question | Table | Working | Room | PageBreak | Drawing


@dataclass(frozen=True)
class Document:
    # Empty for none, as when each page has a heading of its own.
    title: str
    blocks: Sequence[Block]


def parts_of(line: Line) -> list[Inline]:
    """A line of a working, as it is read."""
    if line.is_heading:
        return [Strong(line.label), f" ({line.text})"] if line.text else [Strong(line.label)]
    if line.equation is None:
        return [": ".join(part for part in (line.label, line.text) if part)]
    maths = Maths(" ".join([line.equation.symbol, *line.equation.steps]))
    return [f"{line.text}: ", maths] if line.text else [maths]


def written_lines(working: Working) -> list[list[Inline]]:
    """The gaps between a screen's paragraphs are left out."""
    return [parts_of(line) for line in working.lines if line.label or line.text]
