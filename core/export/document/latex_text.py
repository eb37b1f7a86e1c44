"""Text that TeX sets as it is, and the fonts that it needs."""

import re

from ...base.text import printable
from .notation import TEX_SIGNS

COMMANDS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    # After a row's end or an item, these would be read as its options.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    # The text fonts lack these.
    **{sign: rf"\ensuremath{{{TEX_SIGNS[sign].strip()}}}" for sign in "−≈≤≥≠Δα<>"},
    "★": r"\ensuremath{\star}",
    "→": r"\ensuremath{\to}",
    "′": r"\ensuremath{'}",
    **{low: rf"\textsubscript{{{digit}}}" for digit, low in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    # The Chinese fonts would claim these, and set them wide.
    "·": r"\ensuremath{\cdot}",
    "…": r"\ensuremath{\dots}",
}
# Two of these in a row would be joined into a dash or a quotation mark.
LIGATURE = re.compile(r"([-,])(?=\1)")
# A word this long may be broken anywhere, or it would run out of its column.
LONG_WORD = re.compile(r"(\S{16})(?=\S{4})")
BREAK = "\N{ZERO WIDTH SPACE}"
QUOTING = str.maketrans({**COMMANDS, BREAK: r"\allowbreak{}"})

EAST_ASIAN_RANGES = "\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
EAST_ASIAN = re.compile(f"[{EAST_ASIAN_RANGES}]")
BEYOND_LATIN = re.compile(f"[^\x00-\u017f\u2013\u2014\u2018\u2019\u201c\u201d€{EAST_ASIAN_RANGES}]")


def quoted(text: str) -> str:
    breakable = LONG_WORD.sub(rf"\1{BREAK}", printable(text))
    return LIGATURE.sub(r"\1\\kern0pt{}", breakable.translate(QUOTING))


def font_lines(body: str) -> list[str]:
    """Only what the text calls for, so that a document in English compiles with any engine."""
    lines = [
        r"\usepackage{iftex}",
        r"\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}\else\usepackage{fontspec}\fi",
    ]
    if EAST_ASIAN.search(body):
        # ctex picks the system's Chinese font. Noto also has the traditional characters, Japanese and Korean.
        lines.append(r"\usepackage[scheme=plain]{ctex}")
        lines.append(r"\IfFontExistsTF{Noto Serif CJK SC}{\setCJKmainfont{Noto Serif CJK SC}}{}")
    if BEYOND_LATIN.search(body):
        lines.append(r"\IfFontExistsTF{DejaVu Sans}{\setmainfont{DejaVu Sans}[Scale=0.9]}{}")
    return lines
