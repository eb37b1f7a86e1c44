"""The work in hand: an experiment, a tree, a cursor and the history. The screen holds none of this."""

from collections import deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..analysis.barred import breach_of
from ..analysis.gains import GainTable
from ..analysis.split_counts import SplitCounts
from ..base.errors import TreelabError
from ..base.notes import Act, Naming, Note, Part, in_python
from ..experiment.experiment import Experiment
from ..explain.constraints import LIFT_IT, Constraints
from ..explain.labels import MOST_LEVELS, Words
from ..explain.leaf_reasons import why_one_leaf, why_stopped
from ..explain.reasons import why_feature
from ..models.model import Model
from ..tree.split import Split
from ..tree.tree import NodePath
from .replay import carried_over, keeps_the_tree, saying_as, with_choices
from .saving import QUERY_DROPPED, Saves, State, saved_note, with_every_edit
from .timeline import Timeline
from .tree_scores import TreeScores
from .view import View, finish_note, with_remedy

MOST_UNDONE = 5000
KEPT_TABLES = 4
FOREST_HINT = Note("This screen shows a single tree; ", Act("forest"), " shows the forest.", code="single-tree-shown")
EDITS_KEPT = Note(Act("step"), " replays the edits by hand; ", Act("rewind"), " again clears them.", code="edits-kept")
NOT_PRUNED_YET = Note("Grown in full; ", Act("run"), " finishes the tree and prunes it.", code="not-pruned-yet")
LATER_EDITS_DROPPED = Note("The edits by hand at later steps are dropped.", code="later-edits-dropped")
EDITS_CLEARED = Note("The tree starts afresh, and its edits by hand are dropped.", code="edits-cleared")


class WouldDropEdits(TreelabError):
    """The act was not done, and its note says what it would do. `Session.dropping_edits` lets it through."""


def _new_edition(timeline: Timeline) -> object:
    return object() if timeline.arena.edited else None


class Session:
    """Its methods may take long, and are called from one thread at a time. An act that fails changes nothing."""

    def __init__(
        self,
        experiment: Experiment,
        timeline: Timeline | None = None,
        path: Path | None = None,
        naming: Naming = in_python,
    ) -> None:
        timeline = timeline or Timeline.start(experiment.training_set)
        self.state = State(experiment, timeline, edition=_new_edition(timeline))
        self.saves = Saves(self.state, path)
        self.naming = naming
        # A forest that was opened from a file.
        self.forest: Model | None = None
        self._may_drop_edits = False
        self._undo: deque[State] = deque(maxlen=MOST_UNDONE)
        self._redo: list[State] = []
        self._notices: list[Part] = []
        self._tables: dict[Hashable, GainTable] = {}
        self._scores: TreeScores | None = None

    @property
    def timeline(self) -> Timeline:
        return self.state.timeline

    @property
    def node(self) -> int:
        return self.timeline.tree.find(self.state.cursor)

    @property
    def unsaved(self) -> bool:
        return self.saves.lack_edits(self.state)

    @property
    def dropped_unsaved(self) -> list[State]:
        """The states in the history whose edits were dropped, and never saved."""
        return [state for state in self.state.dropped if self.saves.lack_edits(state)]

    def tell(self, *notices: Part) -> None:
        self._notices += notices

    def take_notices(self) -> list[Part]:
        notices, self._notices = self._notices, []
        return notices

    def _gain_table(self) -> GainTable:
        """The table at the cursor. It is kept for as long as the same splits lead the same rows there."""
        training_set, tree = self.timeline.training_set, self.timeline.tree
        node = tree.node(self.node)
        splits_above = tuple((above.split, above.default_branch) for above in node.lineage()[:-1])
        key = (training_set, splits_above, node.path)
        # Taken out and put back, so that the first key is always the one used longest ago.
        table = self._tables.pop(key, None) or GainTable.at(training_set, tree, node.id)
        self._tables[key] = table
        if len(self._tables) > KEPT_TABLES:
            del self._tables[next(iter(self._tables))]
        return table

    def _tree_scores(self) -> TreeScores:
        if self._scores is None or self._scores.timeline is not self.timeline:
            self._scores = TreeScores.of(self.state.experiment, self.timeline)
        return self._scores

    def view(self) -> View:
        tree, table = self.timeline.tree, self._gain_table()
        # Works out the measures now, so that the thread which draws them finds them ready.
        table.ranked()
        scores = self._tree_scores()
        return View(
            experiment=self.state.experiment,
            timeline=self.timeline,
            words=Words(tree.schema, most_levels=MOST_LEVELS, naming=self.naming),
            node=tree.node(self.node),
            table=table,
            prune=self.timeline.prune_at(self.node),
            held_out=scores.held_out,
            training_figure=scores.training_figure,
            cost=scores.cost,
            unsaved=self.unsaved or self.saves.lack_table(self.state),
        )

    def _snapshot(self) -> State:
        """The present state without its cached tree, so that a long history stays small."""
        return replace(self.state, timeline=replace(self.timeline))

    def _become(self, **changes: Any) -> None:
        self._undo.append(self._snapshot())
        self._redo.clear()
        self.state = replace(self.state, **changes)

    def _become_edited(self, timeline: Timeline, drops: Note | None, **changes: Any) -> None:
        """`drops` tells of any edits by hand that the new timeline lacks."""
        dropped = self.state.dropped
        if drops:
            if not self._may_drop_edits:
                raise WouldDropEdits(drops, code=drops.code)
            dropped += (self._snapshot(),)
        self._become(timeline=timeline, edition=_new_edition(timeline), dropped=dropped, **changes)

    def _edit(self, timeline: Timeline) -> None:
        edits_lie_ahead = self.timeline.position < self.timeline.last_edit
        self._become_edited(timeline, LATER_EDITS_DROPPED if edits_lie_ahead else None)

    def dropping_edits(self, act: Callable[["Session"], object]) -> None:
        """Do an act that was refused with WouldDropEdits."""
        self._may_drop_edits = True
        try:
            act(self)
        finally:
            self._may_drop_edits = False

    def bring_back_edits(self) -> None:
        """Return to the last of `dropped_unsaved`. The present state takes its place among the dropped."""
        state = self.dropped_unsaved[-1]
        others = [each for each in self.state.dropped if each is not state]
        self._become(**vars(state) | {"dropped": (*others, self._snapshot())})

    def _move(self, timeline: Timeline, cursor: int | None) -> None:
        self._become(timeline=timeline, cursor=timeline.tree.path(cursor or 0))

    def select(self, path: NodePath) -> None:
        self.state = replace(self.state, cursor=path)

    def step(self) -> None:
        if not self.timeline.finished:
            timeline = self.timeline.forward()
            self._move(timeline, timeline.node_of(timeline.position))
        if self.timeline.finished:
            self._tell_finished()

    def _tell_finished(self) -> None:
        self.tell(finish_note(self.timeline))
        self._tell_if_one_leaf()

    def _tell_if_one_leaf(self) -> None:
        if self.timeline.finished and (note := why_one_leaf(self.timeline.training_set, self.timeline.model)):
            self.tell(note)

    def back(self) -> None:
        if self.timeline.position:
            timeline = self.timeline.at(self.timeline.position - 1)
            self._move(timeline, timeline.node_of(timeline.position))

    def go_to_last_edit(self) -> None:
        self._move(with_every_edit(self.timeline), 0)

    def run(self) -> None:
        if not self.timeline.finished:
            self._move(self.timeline.to_end(), 0)
        self._tell_finished()

    def rewind(self) -> None:
        """Back to the root. From there, a tree that was edited or opened from a file starts afresh."""
        if self.timeline.position:
            self._move(self.timeline.at(0), 0)
            if self.timeline.arena.edited:
                self.tell(EDITS_KEPT)
        else:
            drops = EDITS_CLEARED if self.timeline.arena.edited else None
            self._become_edited(Timeline.start(self.timeline.training_set), drops, cursor=())

    def split_on(self, feature: int) -> None:
        """Split the node under the cursor by hand, at the feature's best split."""
        view = self.view()
        if (counts := view.table.division(feature)) is None:
            reason = why_feature(view.words, view.table, feature)
            refusal = f"{view.words.feature(feature)} cannot split this node. {reason.why}"
            raise TreelabError(with_remedy(refusal, reason, "cannot-split"))
        self._split(counts)

    def split_by(self, split: Split) -> None:
        self._split(self._gain_table().rows.divide(split))

    def _split(self, counts: SplitCounts) -> None:
        if (counts.weights[1:] > 0).sum() < 2:
            raise TreelabError("That split sends every row the same way.")
        training_set = self.timeline.training_set
        if breach := breach_of(training_set, self.timeline.tree.band(self.node), counts):
            why = Constraints(Words(training_set.schema), training_set).breach(breach)
            raise TreelabError(f"That split is barred: {why} ", LIFT_IT, code="barred")
        self._edit(self.timeline.split_at(self.node, counts))

    def prune(self) -> None:
        self._edit(self.timeline.pruned_by_hand(self.node))

    def grow(self) -> None:
        timeline = self.timeline.grown_from(self.node)
        if len(timeline.tree) == len(self.timeline.tree):
            refusal = "Nothing can grow from here."
            if not timeline.tree.node(self.node).is_leaf:
                raise TreelabError(refusal)
            reason = why_stopped(timeline.training_set, timeline.tree, self.node)
            raise TreelabError(with_remedy(f"{refusal} {reason.why}", reason, "cannot-grow"))
        self._edit(timeline)
        if timeline.training_set.settings.prune != "none":
            self.tell(NOT_PRUNED_YET)

    def change(self, values: Mapping[str, Any], finish: bool = False) -> None:
        """Change some choices, and bring the new tree as far as the old one was, or to its end."""
        experiment, resets = with_choices(self.state.experiment, values)
        if keeps_the_tree(self.state.experiment, values):
            timeline = saying_as(self.timeline, experiment.training_set)
            self._become_edited(timeline.to_end() if finish else timeline, None, experiment=experiment)
        else:
            self.take(experiment, finish, resets)
        if values.get("forest"):
            self.tell(FOREST_HINT)

    def take(self, experiment: Experiment, finish: bool = False, notes: Sequence[Note] = ()) -> None:
        """Go on under other choices, or with an edited table."""
        timeline, dropped = carried_over(self.state.experiment, with_every_edit(self.timeline), experiment)
        if finish:
            timeline = timeline.to_end()
        cursor = timeline.tree.path(timeline.tree.find(self.state.cursor))
        self._become_edited(timeline, next(iter(dropped), None), experiment=experiment, cursor=cursor)
        self.tell(*notes, *dropped)
        self._tell_if_one_leaf()

    def undo(self) -> None:
        if not self._undo:
            raise TreelabError("There is nothing to undo.")
        self._redo.append(self._snapshot())
        self.state = self._undo.pop()

    def redo(self) -> None:
        if not self._redo:
            raise TreelabError("There is nothing to redo.")
        self._undo.append(self._snapshot())
        self.state = self._redo.pop()

    def save(self, path: Path) -> None:
        cautions = [QUERY_DROPPED] if self.saves.drops_query(self.state) else []
        table_path = self.saves.write(self.state, path)
        self.tell(saved_note(self.state, path, table_path), *cautions)
