"""Choosing a number that is short to write, where any in a range would do."""

import math
from decimal import Decimal

# A float has no more digits than this.
MOST_DIGITS = 17


def roundest(above: float, up_to: float) -> float:
    """The number of fewest digits in this range. Of several, one that ends in 5, and then the nearest the middle."""
    middle = (Decimal(above) + Decimal(up_to)) / 2
    largest_power = math.ceil(math.log10(max(abs(above), abs(up_to))))
    for power in range(largest_power, largest_power - MOST_DIGITS, -1):
        for multiple in (5, 1):
            step = Decimal(multiple).scaleb(power)
            below = math.floor(middle / step) * step
            for number in sorted([below, below + step], key=lambda each: abs(each - middle)):
                if above < float(number) <= up_to:
                    return float(number)
    return up_to
