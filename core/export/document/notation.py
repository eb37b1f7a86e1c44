"""The notation of an `Equation`, typeset in TeX's maths or in HTML."""

import re
from html import escape

NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]\d+)?"
TOKEN = re.compile(
    rf"(?P<remark>\([\d,]+ more\))"
    rf"|(?P<fraction>(?P<above>{NUMBER})/(?P<below>{NUMBER}))"
    rf"|(?P<number>{NUMBER})"
    r"|(?P<subscript>[₀-₉ᵢₖᵥ]+)"
    r"|(?P<name>[A-Za-z]{2,})"
    r"|(?P<letter>[A-Za-z])"
    r"|(?P<sign>.)"
)
ON_THE_LINE = str.maketrans("₀₁₂₃₄₅₆₇₈₉ᵢₖᵥ", "0123456789ikv")
# Markdown eats a backslash before punctuation, so every command here is a word.
TEX_SIGNS = {
    "−": "-",
    "·": r"\cdot ",
    "×": r"\times ",
    "≈": r"\approx ",
    "≤": r"\le ",
    "≥": r"\ge ",
    "≠": r"\ne ",
    "<": r"\lt ",
    ">": r"\gt ",
    "Σ": r"\sum ",
    "Δ": r"\Delta ",
    "α": r"\alpha ",
    "ȳ": r"\bar{y}",
    "…": r"\dots ",
    "²": "^2",
    "′": "'",
    "–": "-",
}


def _tex_number(number: str) -> str:
    digits, _, exponent = number.replace(",", "{,}").partition("e")
    return rf"{digits}{{\times}}10^{{{int(exponent)}}}" if exponent else digits


def _tex_token(token: re.Match[str]) -> str:
    text = token.group()
    match token.lastgroup:
        case "remark":
            return rf"\text{{ {text}}}"
        case "fraction":
            return rf"\frac{{{_tex_number(token['above'])}}}{{{_tex_number(token['below'])}}}"
        case "number":
            return _tex_number(text)
        case "subscript":
            return f"_{{{text.translate(ON_THE_LINE)}}}"
        case "name":
            return r"\log" if text == "log" else rf"\mathrm{{{text}}}"
        case _:
            return TEX_SIGNS.get(text, text)


def in_tex(notation: str) -> str:
    tex = " ".join(TOKEN.sub(_tex_token, notation).split())
    # After a space, Markdown could take an underscore for the start of emphasis.
    return tex.replace(" _", "_")


def _html_token(token: re.Match[str]) -> str:
    text = token.group()
    match token.lastgroup:
        case "fraction":
            return f"<span class=fraction><span>{token['above']}</span><b>/</b><span>{token['below']}</span></span>"
        case "subscript":
            return f"<sub>{text.translate(ON_THE_LINE)}</sub>"
        case "letter":
            return f"<i>{text}</i>"
        case _:
            return escape(text)


def in_html(notation: str) -> str:
    """Plain elements, since browsers do not break a long line of MathML."""
    return TOKEN.sub(_html_token, notation)
