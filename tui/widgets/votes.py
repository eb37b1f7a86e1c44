"""What each of a forest's trees says of one row, and what the forest makes of that."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from rich.text import Text

from ...core.base.errors import counted
from ...core.base.text import percent
from ...core.base.text import width as text_width
from ...core.explain.labels import Words
from ...core.export.colours import class_colour
from ...core.workbench.what_if import WhatIf
from ..styled_text import BOLD, bar, fitted, plain, spaced, theme_styles, wrapped
from .lines import Page
from .map.palette import SHAPES

MOST_BALLOTS = 500
LONGEST_BAR = 30
BINS = 7


def _ballot(code: int) -> Text:
    return plain(SHAPES[code % len(SHAPES)], class_colour(code))


class VotesPanel(Page):
    def __init__(self, words: Words) -> None:
        super().__init__()
        self._words = words

    def show_row(self, trial: WhatIf, tree_in_hand: int) -> None:
        """The trial's `votes` must be ready."""
        self.show(lambda width: self._lines(trial, tree_in_hand, width), to_top=False)

    def _lines(self, trial: WhatIf, tree_in_hand: int, width: int) -> list[Text]:
        words, styles = self._words, theme_styles(self)
        said = trial.model.decided(trial.votes)
        verdict = [plain(f"The forest says {words.outcome(trial.model.decided(trial.answer).item())}", styles.accent)]
        if trial.truth:
            verdict.append(plain(f"· truly {trial.truth}"))
        verdict.append(plain(f"· tree {tree_in_hand + 1} says {words.answer(said[tree_in_hand])}", styles.muted))
        if words.schema.regression:
            body = self._histogram(trial, width)
            rule = "The forest's answer is the mean of its trees' answers."
        else:
            body = [*self._tally(trial, width), Text(), *self._ballots(said.tolist(), tree_in_hand, width)]
            rule = "A mark is a tree. The highest mean share wins."
            if not trial.model.decision.is_plain:
                rule = "A mark is a tree. The costs or the threshold decide from the mean shares."
        values = ", ".join(f"{words.feature(feature)} {text or 'blank'}" for feature, text in enumerate(trial.texts))
        return [
            *wrapped(self, spaced(*verdict), width),
            *body,
            *wrapped(self, rule, width, styles.muted),
            Text(),
            *wrapped(self, f"The row: {values}", width, styles.muted),
        ]

    def _tally(self, trial: WhatIf, width: int) -> list[Text]:
        words = self._words
        (shares,) = trial.answer
        votes = np.bincount(trial.model.decided(trial.votes), minlength=len(shares))
        codes = sorted(np.flatnonzero(shares > 0).tolist(), key=lambda code: -shares[code])
        names = min(width // 3, max(text_width(name) for name in [words.target, *map(words.label, codes)]))
        heading = spaced(fitted(words.target, names + 2), "mean share", " votes").plain
        room = min(LONGEST_BAR, width - text_width(heading) - 1)
        lines = [plain(heading, theme_styles(self).muted)]
        for code in codes:
            figures = f"{percent(shares[code]):>10} {votes[code]:>6,}"
            length = bar(votes[code] / votes.sum(), room, class_colour(code))
            lines.append(spaced(_ballot(code), fitted(words.label(code), names), figures, length))
        return lines

    def _ballots(self, said: Sequence[int], tree_in_hand: int, width: int) -> list[Text]:
        """In the trees' order, and in rows of whole fives."""
        ballots = [_ballot(code) for code in said[:MOST_BALLOTS]]
        if tree_in_hand < len(ballots):
            ballots[tree_in_hand].stylize("reverse")
        across = max(5, min(25, width // 2 // 5 * 5))
        lines = [spaced(*ballots[start : start + across]) for start in range(0, len(ballots), across)]
        if len(said) > len(ballots):
            lines.append(plain(f"… and {counted(len(said) - len(ballots), 'more tree')}", theme_styles(self).muted))
        return lines

    def _histogram(self, trial: WhatIf, width: int) -> list[Text]:
        """The bin that holds the forest's answer is bold."""
        values = trial.votes.ravel()
        edges = np.unique(np.linspace(values.min(), values.max(), BINS + 1))
        if len(edges) == 1:
            return [plain("All the trees agree.")]
        counts, _ = np.histogram(values, edges)
        ends = [self._words.answer(edge) for edge in edges.tolist()]
        spans = [f"{low} to {high}" for low, high in pairwise(ends)]
        names = max(map(text_width, spans))
        room = min(LONGEST_BAR, width - names - len(" trees "))
        holds_the_mean = np.searchsorted(edges[1:-1], trial.answer.item(), "right")
        lines = [plain(spaced(fitted("answer", names, right=True), "trees").plain, theme_styles(self).muted)]
        for place, (span, count) in enumerate(zip(spans, counts.tolist(), strict=True)):
            label = fitted(span, names, BOLD if place == holds_the_mean else "", right=True)
            lines.append(spaced(label, f"{count:>5,}", bar(count / counts.max(), room)))
        return lines
