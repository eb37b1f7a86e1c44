"""A section for each node: its rows, each feature's working, and the choice or why it stops."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...analysis.gains import GainTable
from ...analysis.validation_effect import validation_effect
from ...base.errors import counted
from ...base.progress import stage
from ...base.text import amount, figure
from ...explain.candidate_table import CandidateTable
from ...explain.labels import Words, size_of
from ...explain.leaf_reasons import why_leaf
from ...explain.reasons import average_name, search_note, why_feature
from ...growing.samples import samples_at
from ...growing.training_set import Sample, TrainingSet
from ...pruning.held_back import growing_rows
from ...pruning.record import Method
from ...tree.node import Node
from ...tree.records import Stop
from ..document import Block, Heading, Paragraph, Strong, Table, Working
from .disclosure import TEXTBOOK_ROWS, is_textbook_sized
from .measures import comparison, feature_lines, node_impurity, trial_lines
from .outline import Outline

# How many features a node compares, and how many of a large table's get their working.
MOST_FEATURES = 12
MOST_WORKED = 3
# The leaves whose reason lies in the features' figures.
STOPPED_BY_GAINS = (Stop.NO_CANDIDATE, Stop.NO_GAIN, Stop.SMALL_GAIN)


@dataclass(frozen=True, eq=False)
class Growth:
    words: Words
    training_set: TrainingSet
    outline: Outline

    @property
    def _is_small(self) -> bool:
        return is_textbook_sized(self.training_set.dataset)

    @property
    def _stops_early(self) -> bool:
        return self.training_set.settings.prune == Method.EARLY

    def sections(self) -> Iterator[Block]:
        nodes = self.outline.nodes
        root_rows = growing_rows(self.training_set)
        samples = samples_at(self.training_set, self.outline.tree, self.outline.numbers, root_rows)
        with stage("Working", len(nodes)) as progress:
            for node in nodes:
                progress.advance()
                yield from self._section(node, samples[node.id])

    def _section(self, node: Node, sample: Sample) -> Iterator[Block]:
        yield Heading(f"Node {self.outline.numbers[node.id]}: {self.words.branch_to(node)}", 2)
        yield Paragraph(self._contents(node, sample))
        was_refused = self._stops_early and node.stop is Stop.PRUNED
        if not node.is_leaf or was_refused or node.stop in STOPPED_BY_GAINS:
            table = GainTable(self.training_set, sample, node)
            yield from self._search(table)
            if not node.is_leaf or was_refused:
                yield self._choice(node, table)
                if node.split is not None and node.split != table.split(node.split.feature):
                    yield Working(feature_lines(self.words, table, table.rows.divide(node.split)))
                yield from self._trial(node)
        yield self._leaf(node) if node.is_leaf else self._branches(node)

    def _row_numbers(self, sample: Sample) -> str:
        numbers = (self.training_set.dataset.rows[sample.rows] + 1).tolist()
        parts = zip(numbers, sample.fraction.tolist(), strict=True)
        return ", ".join(str(row) if part == 1 else f"{row} (×{amount(part)})" for row, part in parts)

    def _summary(self, node: Node) -> str:
        if self.words.schema.regression:
            return f"predicting {self.words.prediction_of(node)}"
        return self.words.classes_in(node)

    def _contents(self, node: Node, sample: Sample) -> str:
        held = size_of(node)
        if node.rows:
            held += f" ({self._summary(node)})"
        if self._is_small and len(sample.rows):
            held += f": {'row' if len(sample.rows) == 1 else 'rows'} {self._row_numbers(sample)}"
        if node.parent is None:
            return f"The root holds {held}."
        return f"From node {self.outline.numbers[node.parent.id]} it gets {held}."

    def _search(self, table: GainTable) -> Iterator[Block]:
        ranked = table.ranked()
        if table.winner is not None:
            # C4.5's guard and a random draw can both pass over larger figures.
            ranked.sort(key=lambda feature: feature != table.winner)
        compared = ranked[:MOST_FEATURES]
        if impurity := node_impurity(table):
            yield Working(impurity)
        for feature in sorted(compared if self._is_small else compared[:MOST_WORKED]):
            yield from self._feature(table, feature)
        yield Table(comparison(self.words, table, sorted(compared) if self._is_small else compared))
        if len(ranked) > len(compared):
            yield Paragraph(f"The table leaves out {counted(len(ranked) - len(compared), 'more feature')}.")

    def _feature(self, table: GainTable, feature: int) -> Iterator[Block]:
        division = table.division(feature)
        if division is None:
            return
        yield Heading(f"A = {self.words.named(division.split)}", 3)
        if self._is_small and feature not in self.words.withheld:
            candidates = CandidateTable(self.words, table, [feature])
            if 1 < len(candidates) <= TEXTBOOK_ROWS:
                yield Table(replace(candidates.grid(), title=""))
        if note := search_note(self.words, table, feature):
            yield Paragraph(note)
        yield Working(feature_lines(self.words, table, division))

    def _choice(self, node: Node, table: GainTable) -> Paragraph:
        best = None if table.winner is None else table.split(table.winner)
        split = node.split or best
        assert split is not None
        verb = "Try" if node.is_leaf else "Split on"
        chosen = Strong(f"{verb} {self.words.named(split)}.")
        if node.by_hand or split != best:
            how = "It was chosen by hand." if node.by_hand else "It was chosen on other rows, as a raised split is."
            rival = f" The best split of these rows is {self.words.named(best)}." if best else ""
            return Paragraph(chosen, f" {how}{rival}")
        sentences = [why_feature(self.words, table, split.feature).why]
        if table.selects_by_ratio and math.isfinite(table.average_gain):
            sentences.append(f"The {average_name(table)} is {figure(table.average_gain)}.")
        reasons = {feature: why_feature(self.words, table, feature) for feature in table.ranked()[:MOST_FEATURES]}
        if tied := [self.words.feature(feature) for feature, reason in reasons.items() if reason.code == "tie"]:
            sentences.append(f"It ties with {', '.join(tied)}, and a tie goes to the earlier column.")
        return Paragraph(chosen, " ", " ".join(sentences))

    def _trial(self, node: Node) -> Iterator[Block]:
        """Early pruning judged the split with its children as leaves, and with no later split made."""
        if not self._stops_early or node.by_hand:
            return
        tree = self.outline.tree
        in_order = list(tree.root.walk())
        later = [other.id for other in in_order[in_order.index(node) + 1 :] if not other.is_leaf]
        as_it_stood = tree.folded(later)
        if effect := validation_effect(self.training_set, as_it_stood, as_it_stood.find(node.path)):
            yield Working(trial_lines(self.training_set.criterion, effect))

    def _branches(self, node: Node) -> Paragraph:
        numbers = [str(self.outline.numbers[child.id]) for child in node.children if child.id in self.outline.numbers]
        if not numbers:
            return Paragraph(f"The {counted(node.leaves_below, 'leaf', 'leaves')} below it are left out.")
        unfollowed = len(node.children) - len(numbers)
        others = f", and {unfollowed:,} more" if unfollowed else ""
        text = f"Its branches lead to nodes {', '.join(numbers)}{others}. {self.words.surrogates_of(node)}"
        return Paragraph(text.strip())

    def _leaf(self, node: Node) -> Paragraph:
        reason = why_leaf(self.training_set, self.outline.tree, node.id, self.words)
        return Paragraph(Strong(f"Leaf: {self.words.target} = {self.words.answer(node.prediction)}."), " ", reason.why)
