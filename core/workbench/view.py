"""All that the screen draws at one moment. It never changes, so any thread may read it."""

import math
from dataclasses import dataclass
from functools import cached_property

from ..analysis.gains import GainTable
from ..analysis.validation_effect import ValidationEffect, validation_effect
from ..base.arrays import Array
from ..base.errors import counted
from ..base.notes import Act, Note
from ..base.text import figure
from ..experiment.experiment import Experiment
from ..experiment.metrics import headline_name
from ..experiment.scores import NodeScores
from ..experiment.total_cost import TotalCost
from ..explain.constraints import Constraints
from ..explain.costs import cost_words
from ..explain.event_rates import asked_event
from ..explain.labels import Words
from ..explain.leaf_reasons import why_leaf
from ..explain.minority_answers import why_said
from ..explain.prunes import Prune, why_kept
from ..explain.reason import Reason
from ..explain.validation_effects import effect_summary
from ..pruning.held_back import judges_by_rows
from ..pruning.record import Method
from ..tree.node import Node
from ..tree.records import Stop
from ..tree.split import Split
from ..tree.tree import Tree
from .timeline import Timeline

SPLITS_KEPT = {
    Method.COST_COMPLEXITY: "that pay for their leaves",
    Method.PESSIMISTIC: "that lower the errors expected on new rows",
    Method.EARLY: "that did better on the validation rows when they were made",
    Method.REDUCED_ERROR: "that help on rows which the tree did not grow from",
}


def finish_note(timeline: Timeline) -> Note:
    """How the finished tree came to have its size."""
    record = timeline.model.pruning
    opening = f"The tree is finished, with {counted(timeline.tree.leaves, 'leaf', 'leaves')}."
    if record.method in SPLITS_KEPT:
        price = f" ({record.strength})" if record.strength else ""
        pruning = f"{record.method.capitalize()} pruning kept the splits {SPLITS_KEPT[record.method]}{price}."
    elif record.too_few_rows:
        pruning = "It was not pruned, as there are too few rows to cross-validate."
    else:
        pruning = "It was not pruned."
    return Note(f"{opening} {pruning}", code="finished")


def with_remedy(opening: str, reason: Reason, code: str) -> Note:
    """The opening words, and then what would change the outcome, if anything would."""
    if reason.remedy:
        return Note(opening, " ", reason.remedy, code=code)
    return Note(opening, code=code)


@dataclass(frozen=True, eq=False)
class View:
    experiment: Experiment
    timeline: Timeline
    words: Words
    # The node under the cursor, its gains, and the latest prune there.
    node: Node
    table: GainTable
    prune: Prune | None
    held_out: NodeScores | None
    # The accuracy or the RMSE on the training rows, once the tree is finished.
    training_figure: float | None
    cost: TotalCost | None
    unsaved: bool

    def __post_init__(self) -> None:
        # Worked out now, so that the thread which draws the story finds them ready.
        _ = self.timeline.merits, self.validation_effect

    @cached_property
    def validation_effect(self) -> ValidationEffect | None:
        """Of the split that the node has, lost to pruning, or was refused. None without validation rows."""
        training_set = self.timeline.training_set
        if not judges_by_rows(training_set):
            return None
        if self.prune:
            return validation_effect(training_set, self.prune.tree, self.prune.node)
        refused = self.node.stop is Stop.PRUNED and training_set.settings.prune == Method.EARLY
        return validation_effect(training_set, self.tree, self.node.id) if self.node.split or refused else None

    @property
    def tree(self) -> Tree:
        return self.timeline.tree

    @property
    def event(self) -> int | None:
        """The class whose rate every node shows, if the settings ask for one."""
        return asked_event(self.tree, self.experiment.choices.settings)

    @property
    def in_use(self) -> int | None:
        """The feature that the node is split on."""
        return self.node.split.feature if self.node.split else None

    def split_on(self, feature: int) -> Split | None:
        """The node's own split if it is on this feature, or else the feature's best."""
        return self.node.split if feature == self.in_use else self.table.split(feature)

    def table_rows(self) -> Array:
        """Where each of the node's training rows stands in the table."""
        return self.experiment.train.rows[self.table.rows.sample.rows]

    @property
    def progress(self) -> Note:
        timeline = self.timeline
        leaves = f" · {counted(self.tree.leaves, 'leaf', 'leaves')}"
        if timeline.finished:
            return Note("finished", leaves, code="finished")
        if timeline.prunes_done:
            prunes = timeline.length - len(timeline.splits)
            return Note(f"prune {timeline.prunes_done:,} of {prunes:,}", leaves, code="pruning")
        if timeline.barred is not None and timeline.position == len(timeline.splits):
            return Note("grown, ", Act("step"), " prunes", leaves, code="grown")
        return Note(f"step {timeline.position:,}", leaves, code="growing")

    def _score_words(self, rows: str, value: float) -> str:
        regression = self.tree.schema.regression
        return f"{rows} {headline_name(regression)} {figure(value) if regression else format(value, '.1%')}"

    @property
    def score(self) -> str:
        """The held-out score at any step, and the finished tree's training score, which flatters and so is named."""
        if self.cost:
            rows = "held-out" if self.held_out else "training"
            return f"{rows} {cost_words(self.words, self.cost)}"
        scores = []
        if self.held_out and not math.isnan(value := self.held_out.figure[self.tree.root.id]):
            scores.append(self._score_words("held-out", value))
        if self.training_figure is not None:
            scores.append(self._score_words("training", self.training_figure))
        return " · ".join(scores)

    @property
    def story(self) -> Note:
        """What happened at the node, in a sentence or two."""
        story = self._node_story()
        if self.node.is_held:
            story = Note(story, " ", Constraints(self.words, self.table.training_set).held(self.node), code=story.code)
        if self.validation_effect is None:
            return story
        summary = effect_summary(self.table.training_set.criterion, self.validation_effect)
        if self.node.split:
            return Note(story, " ", summary, code=story.code)
        outcome = "Pruned." if self.prune else "Not split."
        return Note(f"{self._why_said} {outcome} {summary}".strip(), code=story.code)

    @property
    def _why_said(self) -> str:
        return why_said(self.words, self.node)

    def _node_story(self) -> Note:
        if self.node.split is None:
            return self._leaf_story()
        if self.prune:
            return Note(self.prune.summary, code="pruned")
        story = self._split_story(self.node.split)
        merits = self.timeline.merits
        if merits and not self.tree.protected[self.node.id] and (kept := why_kept(merits, self.node)):
            return Note(story, " ", kept, code="split-kept")
        return story

    def _split_story(self, split: Split) -> Note:
        table, what = self.table, self.words.named(split)
        if self.node.by_hand:
            gain = f"{table.training_set.criterion.gain} {figure(self.node.gain)}"
            text = f"Split by hand on {what}, with {gain}. Automatic pruning leaves it alone."
            return Note(text, code="split-by-hand")
        if split.feature != table.winner:
            text = f"Split on {what}, which won on the rows that were here before the tree or the data changed."
            return Note(text, code="split-on-other-rows")
        if table.selects_by_chance:
            return Note(f"Split on {what}, which CLS drew by chance.", code="split-by-chance")
        best = figure(table.deciding.values[split.feature])
        return Note(f"Split on {what}, with the winning {table.deciding.title} of {best}.", code="split")

    def _leaf_story(self) -> Note:
        reason = why_leaf(self.table.training_set, self.tree, self.node.id, self.words)
        if self.prune:
            return with_remedy(f"{self._why_said} {self.prune.summary}".strip(), reason, "pruned")
        if self.node.stop is Stop.OPEN and self.table.winner is not None:
            return self._open_story(self.table.winner)
        story = with_remedy(f"A leaf. {reason.why}", reason, "leaf")
        if self.node.by_hand:
            return Note(story, " ", Act("grow"), " grows it again.", code="pruned-by-hand")
        return story

    def _open_story(self, winner: int) -> Note:
        name = self.words.feature(winner)
        choice = f"CLS drew {name} by chance" if self.table.selects_by_chance else f"{name} would split it best"
        opening = f"This node is not split yet. {choice}. "
        if self.node.id == self.timeline.node_of(self.timeline.position + 1):
            return Note(opening, "Press ", Act("step"), " to split it.", code="open-and-next")
        return Note(opening, "Other nodes gain more, and go first.", code="open")
