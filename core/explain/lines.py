"""The lines of a working, as data: each front end sets them out in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Equation:
    """symbol = definition = formula = result. It holds none of the user's text."""

    symbol: str
    # The right-hand side in symbols, and then in numbers. Either may be left out.
    definition: str = ""
    formula: str = ""
    result: str
    # Whether no number of digits makes the formula round to the result.
    is_approximate: bool = False

    @property
    def steps(self) -> list[str]:
        """What follows the symbol, each part behind its sign."""
        sign = "≈" if self.is_approximate else "="
        return [*(f"= {part}" for part in (self.definition, self.formula) if part), f"{sign} {self.result}"]


@dataclass(frozen=True)
class Line:
    """Words beside a label; or a heading and its legend; or an equation and a remark on it."""

    label: str
    text: str
    # Whether this is what the lines around it lead to.
    final: bool = False
    is_heading: bool = False
    equation: Equation | None = None

    @classmethod
    def heading(cls, title: str, legend: str = "") -> "Line":
        return cls(title, legend, is_heading=True)

    @classmethod
    def of(cls, equation: Equation, remark: str = "", final: bool = False) -> "Line":
        return cls(equation.symbol, remark, final, equation=equation)


GAP = Line("", "")


def spaced(paragraphs: Sequence[Sequence[Line]]) -> list[Line]:
    lines = list(paragraphs[0])
    for paragraph in paragraphs[1:]:
        lines += [GAP, *paragraph]
    return lines
