"""Reading the number or the sum that a learner typed. It is parsed and worked out here, and never run as code."""

import ast
import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from ...base.errors import TreelabError

MOST_CHARACTERS = 400
# An answer counts as rounded to two decimals at the coarsest, so that 0.2 does not pass for 0.247.
LEAST_DECIMALS = 2
EXAMPLE = "Type one such as 0.123, or a sum such as -1/3*log2(1/3)."

SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/", "。": ".", "[": "(", "]": ")"})
TOKEN = re.compile(
    r"(?P<digits>[0-9.,]+)(?P<exponent>e[-+]?[0-9]{1,3})?\s*(?P<percent>%)?"
    r"|(?P<name>log10|log2|[a-z]+)"
    r"|(?P<sign>\*\*|[-+*/^()])"
    r"|(?P<other>\S)"
)
IN_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?")
# Such as 1,577, which is a whole number as treelab prints it, and a fraction in much of Europe.
AMBIGUOUS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
LOGARITHMS: dict[str, Callable[[float], float]] = {"log2": math.log2, "ln": math.log, "log10": math.log10}


@dataclass(frozen=True)
class Typed:
    value: float
    # Half a unit of the finest decimal that was typed; 0 if there were only whole numbers.
    rounding: float


def _number(token: re.Match[str], prefers_decimal_comma: bool) -> Decimal:
    digits = token["digits"]
    is_in_thousands = IN_THOUSANDS.fullmatch(digits) and not (prefers_decimal_comma and AMBIGUOUS.fullmatch(digits))
    number = Decimal(digits.replace(",", "" if is_in_thousands else ".") + (token["exponent"] or ""))
    return number.scaleb(-2) if token["percent"] else number


def _in_python(text: str, prefers_decimal_comma: bool) -> tuple[str, list[Decimal]]:
    """The sum as Python would write it, and the numbers in it."""
    pieces: list[str] = []
    numbers: list[Decimal] = []
    follows_value = False
    for token in TOKEN.finditer(text):
        if token["digits"]:
            numbers.append(_number(token, prefers_decimal_comma))
            piece = repr(float(numbers[-1]))
        elif token["name"] == "log":
            raise TreelabError("Say which logarithm: log2, ln or log10.")
        elif token["sign"] or token["name"] in LOGARITHMS:
            piece = token.group().replace("^", "**")
        else:
            raise SyntaxError(token.group())
        # As on paper, 9/14 log2(9/14) is a product.
        if follows_value and (token["name"] or piece == "("):
            pieces.append("*")
        pieces.append(piece)
        follows_value = bool(token["digits"]) or piece == ")"
    return " ".join(pieces), numbers


def _combined(left: float, operator: ast.operator, right: float) -> float:
    match operator:
        case ast.Add():
            return left + right
        case ast.Sub():
            return left - right
        case ast.Mult():
            # By the convention of entropy, 0·log 0 is 0.
            return left * right if left and right else 0.0
        case ast.Div():
            return left / right
        case ast.Pow():
            return math.pow(left, right)
    raise SyntaxError(operator)


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(float(number)):
            return number
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand)
        case ast.UnaryOp(ast.UAdd(), operand):
            return _value(operand)
        case ast.BinOp(left, operator, right):
            return _combined(_value(left), operator, _value(right))
        case ast.Call(ast.Name(name), [argument], []) if name in LOGARITHMS:
            number = _value(argument)
            return LOGARITHMS[name](number) if number else -math.inf
    raise SyntaxError(node)


def _read(text: str, prefers_decimal_comma: bool) -> Typed:
    # NFKC brings log₂ and full-width digits to ASCII, but would make a plain 2 of a square.
    tidied = unicodedata.normalize("NFKC", text.replace("²", "^2")).translate(SIGNS).lower().lstrip(" =≈")
    no_value = TreelabError("That has no value. Look for a division by 0, or a logarithm of 0 or less.")
    try:
        source, numbers = _in_python(tidied, prefers_decimal_comma)
        value = _value(ast.parse(source, mode="eval").body)
    except TreelabError:
        raise
    except (ZeroDivisionError, OverflowError, ValueError):
        raise no_value from None
    except (SyntaxError, ArithmeticError, RecursionError, MemoryError):
        raise TreelabError(f"That is not a number. {EXAMPLE}") from None
    if not math.isfinite(value):
        raise no_value
    decimals = max(-int(number.as_tuple().exponent) for number in numbers)
    return Typed(value, 10.0 ** -max(decimals, LEAST_DECIMALS) / 2 if decimals > 0 else 0.0)


def readings(text: str) -> list[Typed]:
    """What the text comes to. Where a comma could part thousands or decimals, both, with the thousands first."""
    if len(text) > MOST_CHARACTERS:
        raise TreelabError(f"That is too long. A sum may have {MOST_CHARACTERS} characters.")
    return list(dict.fromkeys(_read(text.strip(), prefers_decimal_comma) for prefers_decimal_comma in (False, True)))
