"""How each question went, and the score and the recap that follow."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from ...explain.lines import GAP, Line


class Outcome(Enum):
    FIRST_TRY = "right at once"
    SECOND_TRY = "right at the second try"
    MISSED = "missed"
    SKIPPED = "skipped"


POINTS = {Outcome.FIRST_TRY: 1.0, Outcome.SECOND_TRY: 0.5}


@dataclass(frozen=True)
class WrongTry:
    typed: str
    diagnosis: str


@dataclass(frozen=True)
class Result:
    # The node, and what was asked there.
    place: str
    subject: str
    answer: str
    outcome: Outcome
    wrong_tries: Sequence[WrongTry]


def score(results: Sequence[Result]) -> str:
    """Such as '7.5 of 9'. What was skipped without a try does not count."""
    tried = [result for result in results if result.outcome is not Outcome.SKIPPED]
    return f"{sum(POINTS.get(result.outcome, 0) for result in tried):g} of {len(tried)}"


def recap(results: Sequence[Result]) -> list[Line]:
    outcomes = Counter(result.outcome for result in results)
    tally = ", ".join(f"{outcomes[outcome]} {outcome.value}" for outcome in Outcome if outcomes[outcome])
    lines = [Line.heading(f"Score: {score(results)}", "a second try earns half"), Line("answers", tally)]
    slipped = [result for result in results if result.wrong_tries]
    for result in slipped:
        lines += [GAP, Line.heading(f"At {result.place}", f"{result.subject}: {result.answer}")]
        lines += [Line("typed", f"{wrong.typed}. {wrong.diagnosis}") for wrong in result.wrong_tries]
    return lines if slipped else [*lines, Line("slips", "none")]
