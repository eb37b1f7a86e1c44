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

    def show(self, seconds: float) -> str:
        """Such as 17:05 or 2h 50m, to the microsecond. The reader takes either back."""
        if not math.isfinite(seconds):
            return str(seconds)
        whole, micros = divmod(round(abs(seconds) * 1e6), 10**6)
        hours, minutes = divmod(whole // MINUTE, 60)
        second = f"{whole % MINUTE}.{micros:06}".rstrip("0").rstrip(".")
        sign = "-" if seconds < 0 else ""
        if self is Clock.TIME:
            text = f"{sign}{hours:02}:{minutes:02}"
            if second == "0":
                return text
            return f"{text}:0{second}" if whole % MINUTE < 10 else f"{text}:{second}"
        amounts = {"d": str(hours // 24), "h": str(hours % 24), "m": str(minutes), "s": second}
        parts = [amount + unit for unit, amount in amounts.items() if amount != "0"]
        return sign + " ".join(parts) if parts else "0s"
