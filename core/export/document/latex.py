"""A document as one LaTeX file, for XeLaTeX."""

from collections import defaultdict
from collections.abc import Sequence

from ...base.text import width
from ...explain.tables import Grid
from ..drawing import Box
from .blocks import (
    Block,
    Document,
    Drawing,
    Heading,
    Inline,
    Maths,
    PageBreak,
    Paragraph,
    Question,
    Room,
    Strong,
    Table,
    Working,
    written_lines,
)
from .latex_text import font_lines, quoted
from .notation import in_tex

OPENING = ["% !TeX program = xelatex", r"\documentclass[a4paper,11pt]{article}"]
PREAMBLE = r"""\usepackage[margin=20mm]{geometry}
\usepackage{amsmath,array,booktabs,longtable,needspace,adjustbox,forest}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}
\setlength{\LTpre}{0.4em}
\setlength{\LTpost}{0.4em}
\setlength{\tabcolsep}{4pt}
\setcounter{secnumdepth}{0}
\raggedright
\tracinglostchars=2
\providecommand{\lt}{<}
\providecommand{\gt}{>}
\newcommand{\working}[1]{{\leftskip=1.5em\hangindent=2em\lineskip=3pt\lineskiplimit=3pt\parskip=3pt #1\par}}"""
SECTIONS = ("section", "subsection", "subsubsection")
# A table's room on the page, in characters, and what the gap between two columns takes of it.
PAGE_WIDTH = 88
COLUMN_GAP = 2
# A table of more rows than this may be broken between pages.
MOST_ROWS_TOGETHER = 24
# A tree with more leaves than this grows to the right, since a page is higher than it is wide.
MOST_LEAVES_ABREAST = 6


def _inline(part: Inline) -> str:
    match part:
        case Maths(notation):
            return f"${in_tex(notation)}$"
        case Strong(text):
            return rf"\textbf{{{quoted(text)}}}"
        case _:
            return quoted(part)


def _line(parts: Sequence[Inline]) -> str:
    return "".join(map(_inline, parts))


def _columns(grid: Grid) -> str:
    """Where the table is too wide for the page, its widest columns wrap."""
    rows = [grid.header, *grid.rows] if grid.header else grid.rows
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    room = PAGE_WIDTH - COLUMN_GAP * len(widths)
    widest = min(max(widths), PAGE_WIDTH)
    while widest > 1 and sum(min(each, widest) for each in widths) > room:
        widest -= 1
    columns = []
    for place, each in enumerate(widths):
        if each > widest:
            columns.append(rf">{{\raggedright\arraybackslash}}p{{{widest / PAGE_WIDTH:.3f}\linewidth}}")
        else:
            columns.append("r" if place in grid.numbers else "l")
    return "".join(columns)


def _row(cells: Sequence[str], marked: bool = False) -> str:
    return " & ".join(_inline(Strong(cell) if marked and cell else cell) for cell in cells) + r" \\"


def _table(grid: Grid) -> str:
    if not grid.header and not grid.rows:
        return ""
    lines = [rf"\needspace{{4\baselineskip}}{_inline(Strong(grid.title))}\nopagebreak", ""] if grid.title else []
    head = [r"\toprule", _row(grid.header), r"\midrule"] if grid.header else [r"\toprule"]
    body = [*(_row(row, place in grid.marked) for place, row in enumerate(grid.rows)), r"\bottomrule"]
    if len(grid.rows) > MOST_ROWS_TOGETHER:
        lines += [rf"{{\small\begin{{longtable}}{{{_columns(grid)}}}", *head, r"\endhead", *body, r"\end{longtable}}"]
    else:
        opening = rf"\smallskip{{\centering\small\begin{{tabular}}{{{_columns(grid)}}}"
        lines += [opening, *head, *body, r"\end{tabular}\par}\smallskip"]
    return "\n".join(lines)


def _stacked(lines: Sequence[str]) -> str:
    return r"\begin{tabular}{@{}c@{}}" + r"\\".join(map(quoted, lines)) + r"\end{tabular}"


def _subtree(box: Box, children: dict[int | None, list[Box]], indent: str) -> list[str]:
    options = f"box, fill=node{box.node}"
    if box.is_cut:
        options += ", dashed"
    lines = [f"[{{{_stacked(box.lines)}}}, {options}"]
    lines += [line for child in children[box.node] for line in _subtree(child, children, " ")]
    lines[-1] += "]"
    if box.parent is not None:
        # A branch's words are a node of their own, so that the layout leaves room for them.
        lines = [f"[{{{_stacked(box.edge)}}}, branch", *lines]
        lines[-1] += "]"
    return [indent + line for line in lines]


def _drawing(boxes: Sequence[Box]) -> str:
    children: dict[int | None, list[Box]] = defaultdict(list)
    for box in boxes:
        children[box.parent].append(box)
    leaves = sum(box.node not in children for box in boxes)
    direction = "parent anchor=south, child anchor=north"
    if leaves > MOST_LEAVES_ABREAST:
        direction = "grow'=east, parent anchor=east, child anchor=west"
    (root,) = children[None]
    return "\n".join(
        [
            r"{\centering\begin{adjustbox}{max width=\linewidth, max totalheight=0.8\textheight}",
            *(rf"\definecolor{{node{box.node}}}{{HTML}}{{{box.fill.removeprefix('#').upper()}}}%" for box in boxes),
            r"\begin{forest}",
            "box/.style={draw, rounded corners, edge={->}}, branch/.style={inner sep=2pt},",
            rf"for tree={{font=\footnotesize, l=0, l sep=4mm, s sep=2mm, {direction}}}",
            *_subtree(root, children, ""),
            r"\end{forest}\end{adjustbox}\par}",
        ]
    )


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return rf"\{SECTIONS[level - 1]}*{{{quoted(text)}}}"
        case Paragraph():
            return _line(block.parts)
        case Question():
            return r"\needspace{5\baselineskip}" + _block(block.paragraph)
        case Table(grid):
            return _table(grid)
        case Working():
            return "\n".join(rf"\working{{{_line(parts)}}}" for parts in written_lines(block))
        case Room():
            return rf"\nopagebreak\rule{{0pt}}{{{block.millimetres}mm}}"
        case PageBreak():
            return r"\clearpage"
        case Drawing(boxes):
            return _drawing(boxes)


def to_latex(document: Document) -> str:
    title = [rf"{{\LARGE\bfseries {quoted(document.title)}\par}}"] if document.title else []
    body = "\n\n".join([*title, *map(_block, document.blocks)])
    return "\n".join([*OPENING, *font_lines(body), PREAMBLE, r"\begin{document}", body, r"\end{document}"]) + "\n"
