"""Choosing a number that is short to write, where any in a range would do."""

import math

# A float has no more digits than this.
MOST_DIGITS = 17


def _middle(low: float, high: float) -> tuple[int, int]:
    """As a numerator and a denominator, so that nothing is rounded."""
    low_top, low_bottom = low.as_integer_ratio()
    high_top, high_bottom = high.as_integer_ratio()
    return low_top * high_bottom + high_top * low_bottom, 2 * low_bottom * high_bottom


def roundest(above: float, up_to: float) -> float:
    """The number of fewest digits in this range. Of several, one that ends in 5, and then the nearest the middle."""
    power = math.ceil(math.log10(max(abs(above), abs(up_to))))
    # The middle is counted in units of ten to that power.
    top, bottom = _middle(above, up_to)
    top *= 10 ** max(-power, 0)
    bottom *= 10 ** max(power, 0)
    for _ in range(MOST_DIGITS):
        for multiple in (5, 1):
            below, rest = divmod(top, multiple * bottom)
            nearest_first = (below, below + 1) if 2 * rest <= multiple * bottom else (below + 1, below)
            for steps in nearest_first:
                number = float(f"{steps * multiple}e{power}")
                if above < number <= up_to:
                    return number
        power -= 1
        top *= 10
    return up_to
