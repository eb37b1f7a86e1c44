"""The century of years that are written with two digits, as the first of the hundred years that they stand for."""

from collections.abc import Collection
from datetime import date
from statistics import median

from ...data.columns import Field, moment
from ..options import ReadOptions

# POSIX's rule, which was treelab's first.
POSIX_FIRST_YEAR = 1969
# A column may run this many years ahead of today, as due dates do.
NEAR_FUTURE = 10


def full_year(short: int, first_year: int) -> int:
    return first_year + (short - first_year) % 100


def choose_first_year(short_years: Collection[int], full_years: Collection[int], today: int | None = None) -> int:
    """The years lie on a circle of a hundred, which is cut in the middle of a gap, so that new rows fall near them.

    That is the gap that is clearly the widest. If none is, it is the one that leaves no year in the future.
    """
    today = today or date.today().year
    years = sorted({full_year(short, today - 99) for short in short_years})
    gap_after = {year: later - year for year, later in zip(years, [*years[1:], years[0] + 100], strict=True)}
    last = max(gap_after, key=gap_after.__getitem__)
    if any(2 * gap > gap_after[last] for year, gap in gap_after.items() if year != last):
        last = years[-1]
    gap = gap_after[last]
    if full_years:
        # The column's other cells say which century it is about.
        middle = last - (100 - gap) / 2
        last += 100 * round((median(full_years) - middle) / 100)
    else:
        last = full_year(last, today + NEAR_FUTURE - 99)
    return last + gap // 2 - 99


def trained_first_year(field: Field, options: ReadOptions) -> int:
    """For new rows. Where training wrote its years in full, a short one is taken to be the nearest to those."""
    if first_year := options.first_year or field.first_year:
        return first_year
    if options.first_rules or not field.extent or not field.extent.ends:
        return POSIX_FIRST_YEAR
    earliest, latest = (moment(end).year for end in field.extent.ends)
    # A placeholder such as 9999-12-31 says nothing of the century.
    latest = min(latest, date.today().year + NEAR_FUTURE)
    return max((earliest + latest) // 2 - 49, latest - 99 + NEAR_FUTURE)
