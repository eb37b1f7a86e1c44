"""Numbers that are only known to lie beyond a limit: <0.5, >50 and 24+."""

import re
from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

LIMIT = re.compile(r"(?P<sign><=|>=|[<>≤≥≦≧＜＞]) ?(?P<after>.+)|(?P<before>.+?) ?\+")
# A value beyond a limit differs from it in this significant digit, which is finer than measurements are written.
DIGIT = 5


class Limit(NamedTuple):
    sign: str
    number: str

    def value(self, limit: float, exact: Collection[float]) -> float:
        """Just beyond the limit, so that a cut can part it from the limit itself. 24+ is beyond only beside a 24."""
        step = Decimal(1).scaleb(Decimal(repr(limit)).adjusted() + 1 - DIGIT)
        if self.sign in ("<", "＜"):
            return float(Decimal(repr(limit)) - step)
        if self.sign in (">", "＞") or (self.sign == "+" and limit in exact):
            return float(Decimal(repr(limit)) + step)
        return limit


def read_limit(text: str) -> Limit | None:
    match = LIMIT.fullmatch(text)
    return Limit(match["sign"] or "+", match["after"] or match["before"]) if match else None
