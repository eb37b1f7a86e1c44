"""A question, and the marking of a number: right within the rounding of a hand calculation, or a known slip."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...base.text import figure
from ...explain.lines import Line
from .typed_numbers import Typed, readings

# Rounding each step of a hand calculation to three decimals can move a result of about 1 this far.
HAND_ROUNDING = 0.0015
# The most that the rounding of the answer itself is allowed for, likewise.
MOST_ROUNDING = 0.005
# A small answer lies close to its slips, so there it must be this near in proportion too.
NEAR_IN_PROPORTION = 0.05


@dataclass(frozen=True)
class Verdict:
    is_right: bool
    # For a slip, its diagnosis, which never holds the answer.
    remark: str = ""


@dataclass(frozen=True, kw_only=True)
class Question:
    # What is asked for, such as "the gain of outlook", and the whole question.
    subject: str
    text: str
    # What the learner works from.
    given: Sequence[Line]
    # Raises TreelabError for text that is no answer at all, which costs no try.
    judge: Callable[[str], Verdict]
    # The answer in brief, and the lines that it adds to the working.
    answer: str
    working: Sequence[Line]
    # The feature that it is about, if it is about one.
    feature: int | None = None
    wants_number: bool = True


@dataclass(frozen=True)
class Slip:
    """The number that a usual mistake gives, and what to tell the learner."""

    value: float
    diagnosis: str


@dataclass(frozen=True)
class Expected:
    value: float
    slips: Sequence[Slip]
    # What to say of a wrong number that no slip explains.
    method: str
    # The size of the figures that it is worked out from.
    scale: float = 1.0

    def _verdict(self, typed: Typed) -> Verdict:
        rounding = min(typed.rounding, MOST_ROUNDING * self.scale)
        slack = rounding + HAND_ROUNDING * self.scale
        error = abs(typed.value - self.value)
        slips = [*self.slips, Slip(-self.value, "The size is right, but the sign is not.")]
        nearest = min(slips, key=lambda slip: abs(slip.value - typed.value))
        from_slip = abs(nearest.value - typed.value)
        is_nearest = error <= from_slip or error <= rounding + NEAR_IN_PROPORTION * abs(self.value)
        if figure(typed.value) == figure(self.value) or (error <= slack and is_nearest):
            return Verdict(True)
        if from_slip <= slack:
            return Verdict(False, nearest.diagnosis)
        if error <= NEAR_IN_PROPORTION * abs(self.value):
            return Verdict(False, f"That is close. Keep three decimals at each step. {self.method}")
        return Verdict(False, self.method)

    def judge(self, text: str) -> Verdict:
        return self._verdict(min(readings(text), key=lambda typed: abs(typed.value - self.value)))
