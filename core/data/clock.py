"""Times of day and durations. Both are numbers of seconds, and differ from other numbers only in how they are shown."""

import math
from enum import StrEnum

MINUTE = 60
HOUR = 60 * MINUTE
WHOLE_DAY = 24 * HOUR


class Clock(StrEnum):
    # Seconds since midnight.
    TIME = "time"
    DURATION = "duration"
    # A duration in a column where 3:45 is minutes and seconds.
    STOPWATCH = "stopwatch"

    @property
    def noun(self) -> str:
        return "time" if self is Clock.TIME else "duration"

    def show(self, seconds: float) -> str:
        """Such as 17:05 or 2h 50m, to the microsecond. The reader takes either back."""
        if not math.isfinite(seconds):
            return str(seconds)
        whole, micros = divmod(round(abs(seconds) * 1e6), 10**6)
        hours, minutes = divmod(whole // MINUTE, 60)
        second = f"{whole % MINUTE}.{micros:06}".rstrip("0").rstrip(".")
        sign = "-" if seconds < 0 else ""
        padded_second = second if whole % MINUTE >= 10 else "0" + second
        if self is Clock.STOPWATCH:
            return sign + (f"{hours}:{minutes:02}:{padded_second}" if hours else f"{minutes}:{padded_second}")
        if self is Clock.TIME:
            return f"{sign}{hours:02}:{minutes:02}:{padded_second}".removesuffix(":00")
        amounts = {"d": str(hours // 24), "h": str(hours % 24), "m": str(minutes), "s": second}
        parts = [amount + unit for unit, amount in amounts.items() if amount != "0"]
        return sign + " ".join(parts) if parts else "0s"
