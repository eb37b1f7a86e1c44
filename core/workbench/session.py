"""The work in hand: an experiment, a tree, a cursor and the history. The screen holds none of this."""

from collections import deque
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..analysis.gains import GainTable
from ..analysis.split_counts import SplitCounts
from ..base.errors import TreelabError
from ..base.files import check_output
from ..base.notes import Part
from ..experiment import model_file
from ..experiment.experiment import Experiment
from ..experiment.scores import NodeScores, node_scores
from ..explain.reasons import why_feature, why_leaf
from ..models.model import Model
from ..tree.split import Split
from ..tree.tree import NodePath, Tree
from .replay import carried_over, with_choices
from .timeline import Timeline
from .view import View

MOST_UNDONE = 5000
KEPT_TABLES = 4
FOREST_HINT = "This screen shows a single tree; f shows the forest."


@dataclass(frozen=True, eq=False)
class State:
    experiment: Experiment
    timeline: Timeline
    cursor: NodePath = ()
    # Stands for the edits by hand: a new object for each edit, and None where there are none.
    edition: object = None


class Session:
    """Its methods may take long, and are called from one thread at a time. An act that fails changes nothing."""

    def __init__(self, experiment: Experiment, timeline: Timeline | None = None, path: Path | None = None) -> None:
        self.state = State(experiment, timeline or Timeline.start(experiment.training_set))
        self.path = path
        # A forest that was opened from a file.
        self.forest: Model | None = None
        self._saved: object = None
        self._undo: deque[State] = deque(maxlen=MOST_UNDONE)
        self._redo: list[State] = []
        self._notices: list[Part] = []
        self._tables: dict[Hashable, GainTable] = {}
        self._held_out: tuple[Tree, NodeScores] | None = None

    @property
    def timeline(self) -> Timeline:
        return self.state.timeline

    @property
    def node(self) -> int:
        return self.timeline.tree.find(self.state.cursor)

    @property
    def unsaved(self) -> bool:
        return self.state.edition is not None and self.state.edition is not self._saved

    def tell(self, *notices: Part) -> None:
        self._notices += notices

    def take_notices(self) -> list[Part]:
        notices, self._notices = self._notices, []
        return notices

    def _table(self) -> GainTable:
        training_set, tree, node = self.timeline.training_set, self.timeline.tree, self.node
        key = (
            training_set,
            *((tree.split(above), tree.nodes.blank[above]) for above in tree.lineage(node)[:-1]),
            tree.path(node),
        )
        table = self._tables.pop(key, None) or GainTable.at(training_set, tree, node)
        self._tables = dict([*self._tables.items(), (key, table)][-KEPT_TABLES:])
        return table

    def view(self) -> View:
        experiment, tree, node = self.state.experiment, self.timeline.tree, self.node
        if experiment.test is not None and (self._held_out is None or self._held_out[0] is not tree):
            self._held_out = tree, node_scores(tree, experiment.test)
        held_out = self._held_out[1] if self._held_out and experiment.test is not None else None
        table = self._table()
        table.ranked()
        return View(experiment, self.timeline, node, table, self.timeline.prune_at(node), held_out, self.unsaved)

    def _keep(self) -> State:
        """The present state without its cached tree, so that a long history stays small."""
        return replace(self.state, timeline=replace(self.timeline))

    def _become(self, **changes: Any) -> None:
        self._undo.append(self._keep())
        self._redo.clear()
        self.state = replace(self.state, **changes)

    def _move(self, timeline: Timeline, cursor: int | None) -> None:
        self._become(timeline=timeline, cursor=timeline.tree.path(cursor or 0))

    def select(self, path: NodePath) -> None:
        self.state = replace(self.state, cursor=path)

    def select_next(self) -> None:
        """Put the cursor on the node of the coming step."""
        self.select(self.timeline.tree.path(self.timeline.node_of(self.timeline.position + 1) or 0))

    def step(self) -> None:
        if not self.timeline.finished:
            timeline = self.timeline.forward()
            self._move(timeline, timeline.node_of(timeline.position))
        if self.timeline.finished:
            self._tell_finished()

    def _tell_finished(self) -> None:
        self.tell(f"Finished. Pruning: {self.timeline.model.pruning}.")

    def back(self) -> None:
        if self.timeline.position:
            timeline = self.timeline.at(self.timeline.position - 1)
            self._move(timeline, timeline.node_of(timeline.position))

    def run(self) -> None:
        if not self.timeline.finished:
            self._move(self.timeline.to_end(), 0)
        self._tell_finished()

    def rewind(self) -> None:
        """Back to the root. From there, a tree that was edited or opened from a file starts afresh."""
        if self.timeline.position:
            self._move(self.timeline.at(0), 0)
            self.tell(*["n replays the edits by hand; 0 again clears them."] * self.timeline.arena.edited)
        else:
            self._become(timeline=Timeline.start(self.timeline.training_set), cursor=(), edition=None)

    def split_on(self, feature: int) -> None:
        """Split the node under the cursor by hand, at the feature's best split."""
        view = self.view()
        if (counts := view.table.division(feature)) is None:
            raise TreelabError(
                f"{view.words.feature(feature)} cannot split this node. {why_feature(view.words, view.table, feature)}"
            )
        self._split(counts)

    def split_by(self, split: Split) -> None:
        self._split(self._table().rows.divide(split))

    def _split(self, counts: SplitCounts) -> None:
        if (counts.weights[1:] > 0).sum() < 2:
            raise TreelabError("That split sends every row the same way.")
        self._become(timeline=self.timeline.split_at(self.node, counts), edition=object())

    def prune(self) -> None:
        self._become(timeline=self.timeline.pruned_by_hand(self.node), edition=object())

    def grow(self) -> None:
        before, node = self.timeline, self.node
        timeline = before.grown_from(node)
        if len(timeline.tree) == len(before.tree):
            reason = why_leaf(timeline.training_set, timeline.tree, node) if timeline.tree.is_leaf[node] else ""
            raise TreelabError(f"Nothing can grow from here. {reason}".strip())
        self._become(timeline=timeline, edition=object() if timeline.tree.edited else None)
        self.tell(
            *["Grown in full; r finishes the tree and prunes it."] * (timeline.training_set.settings.prune != "none")
        )

    def change(self, values: Mapping[str, Any], finish: bool = False) -> None:
        """Change some choices, and bring the new tree as far as the old one was, or to its end."""
        experiment, notes = with_choices(self.state.experiment, values)
        timeline, more = carried_over(self.state.experiment, self.timeline, experiment)
        timeline = timeline.to_end() if finish else timeline
        cursor = timeline.tree.path(timeline.tree.find(self.state.cursor))
        self._become(
            experiment=experiment, timeline=timeline, cursor=cursor, edition=object() if timeline.tree.edited else None
        )
        self.tell(*notes, *more, *[FOREST_HINT] * bool(values.get("forest")))

    def undo(self) -> None:
        if not self._undo:
            raise TreelabError("There is nothing to undo.")
        self._redo.append(self._keep())
        self.state = self._undo.pop()

    def redo(self) -> None:
        if not self._redo:
            raise TreelabError("There is nothing to redo.")
        self._undo.append(self._keep())
        self.state = self._redo.pop()

    def save(self, path: Path) -> None:
        """Save the tree as it stands; but if edits by hand lie ahead of this step, as it stands after the last."""
        state, timeline = self.state, self.timeline
        check_output(path, state.experiment.inputs)
        if timeline.position < timeline.last_edit:
            timeline = timeline.at(timeline.last_edit)
        model_file.save(model_file.Saved.of(timeline.model, state.experiment), path)
        self.path, self._saved = path, state.edition
        self.tell(
            f"Saved {path}"
            + (f", at step {timeline.position} so as to keep every edit" if timeline is not self.timeline else "")
        )
