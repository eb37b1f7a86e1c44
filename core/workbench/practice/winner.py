"""Which features a learner works through at a node, and the question of which one wins."""

from collections.abc import Sequence

from ...analysis.gains import GainTable
from ...base.errors import TreelabError
from ...base.text import figure
from ...explain.labels import Words
from ...explain.lines import Line
from ...explain.reasons import average_name, guarded_gain, why_feature
from .questions import Question, Verdict

MOST_FEATURES = 8


def contenders(table: GainTable) -> list[int]:
    """The features that can split the node; of many, the best few. They keep the columns' order."""
    chosen = [] if table.winner is None else [table.winner]
    for feature in table.ranked():
        if len(chosen) == MOST_FEATURES:
            break
        if feature != table.winner and table.drawn[feature] and table.split(feature):
            chosen.append(feature)
    return sorted(chosen)


def _named(words: Words, features: Sequence[int], text: str) -> int:
    """By its name, its number in the list, or the start of its name."""
    names = {feature: words.feature(feature) for feature in features}
    for matches in (
        [feature for feature, name in names.items() if name == text],
        [feature for number, feature in enumerate(features, 1) if str(number) == text],
        [feature for feature, name in names.items() if name.casefold() == text.casefold()],
        [feature for feature, name in names.items() if name.casefold().startswith(text.casefold())],
    ):
        if len(matches) == 1:
            return matches[0]
    raise TreelabError(f"Type a feature's name, or its number from 1 to {len(features)}.")


def _verdict(words: Words, table: GainTable, features: Sequence[int], feature: int) -> Verdict:
    reason = why_feature(words, table, feature)
    if feature == table.winner:
        return Verdict(True)
    if reason.code == "tie":
        return Verdict(True, f"Yours is as good. {reason.why}")
    if reason.code != "beaten":
        return Verdict(False, reason.why)
    # The usual reason would name the winner.
    measure = table.deciding
    if table.selects_by_ratio and feature == max(features, key=lambda each: table.net_gain[each]):
        return Verdict(False, f"It has the largest gain, but C4.5 ranks by the {measure.title}.")
    return Verdict(False, f"Its {measure.title} is {figure(measure.values[feature])}, and another's is larger.")


def _standing(words: Words, table: GainTable, feature: int, number: int) -> Line:
    figures = f"{table.deciding.title} {figure(table.deciding.values[feature])}"
    if table.selects_by_ratio:
        figures += f", {guarded_gain(table, feature)} {figure(table.net_gain[feature])}"
    return Line(f"{number}. {words.feature(feature)}", figures)


def winner_question(words: Words, table: GainTable, features: Sequence[int]) -> Question | None:
    """None where there is no contest."""
    if table.winner is None or len(features) < 2:
        return None
    given = [_standing(words, table, feature, number) for number, feature in enumerate(features, 1)]
    if table.selects_by_ratio:
        given.append(Line("", f"The {average_name(table)} is {figure(table.average_gain)}."))
    name = words.feature(table.winner)
    return Question(
        subject="the winner",
        text="Which feature wins? Type its name or its number.",
        given=given,
        judge=lambda text: _verdict(words, table, features, _named(words, features, text)),
        answer=name,
        wants_number=False,
        working=[Line("wins", f"{name}. {why_feature(words, table, table.winner).why}", final=True)],
    )
