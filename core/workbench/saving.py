"""A session's states, and which of them its files hold."""

from dataclasses import dataclass
from pathlib import Path

from ..base.files import check_output
from ..base.notes import Note
from ..experiment import model_file
from ..experiment.experiment import Experiment
from ..io.edited_table import EditedTable
from ..io.frame_table import FrameTable
from ..tree.tree import NodePath
from .timeline import Timeline


@dataclass(frozen=True, eq=False)
class State:
    experiment: Experiment
    timeline: Timeline
    cursor: NodePath = ()
    # Stands for the edits by hand: a new object for each edit, and None where there are none.
    edition: object = None
    # The earlier states whose edits were dropped on the way to this one.
    dropped: tuple["State", ...] = ()


def with_every_edit(timeline: Timeline) -> Timeline:
    """The timeline as it stands; but if edits by hand lie ahead of this step, as it stands after the last."""
    if timeline.position < timeline.last_edit:
        return timeline.at(timeline.last_edit)
    return timeline


def saved_note(state: State, path: Path, table_path: Path | None) -> Note:
    """`table_path` is where an edited table was written along with the tree."""
    text = f"Saved {path}"
    if state.timeline.position < state.timeline.last_edit:
        text += f", at step {state.timeline.last_edit} so as to keep every edit"
    if table_path:
        text += f". It needs the edited table to reopen, which is saved as {table_path}"
    if isinstance(state.experiment.table, FrameTable):
        text += f". It holds no rows, so reopen it with explore(frame, estimator=load({str(path)!r}))"
    return Note(text, code="saved")


QUERY_DROPPED = Note(
    "This tree has no query, since its table was edited. A file to predict must hold that table's columns itself.",
    code="query-dropped",
)


def _written_at(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None


class Saves:
    def __init__(self, opened: State, path: Path | None) -> None:
        # The file that was opened or saved last, and the state at that time.
        self.path = path
        self._latest = opened
        self._written_at = _written_at(path) if path else None
        # The edits that each file holds; under None, those that the caller's estimator holds.
        self._editions: dict[Path | None, object] = {path.resolve(): opened.edition} if path else {}

    def note_held_elsewhere(self, state: State) -> None:
        self._editions[None] = state.edition

    def lack_edits(self, state: State) -> bool:
        return state.edition is not None and state.edition not in self._editions.values()

    def lack_table(self, state: State) -> bool:
        table = state.experiment.table
        return isinstance(table, EditedTable) and table.unsaved

    def lack_choices(self, state: State) -> bool:
        return state.experiment.choices != self._latest.experiment.choices

    def drops_query(self, state: State) -> bool:
        """An edited table is the query's result, and is read without it."""
        had_query = self._latest.experiment.choices.reading.sql is not None
        return had_query and isinstance(state.experiment.table, EditedTable)

    def path_for(self, state: State) -> Path | None:
        """The last file, if the state may replace it unasked.

        It may not if the file has edits or a query that were dropped since, if it is of another table,
        or if another program has written to it.
        """
        if state.experiment.table.name != self._latest.experiment.table.name or self.drops_query(state):
            return None
        dropped_since = any(each not in self._latest.dropped for each in state.dropped)
        if self.path is None or (dropped_since and self._latest.edition is not None):
            return None
        return self.path if _written_at(self.path) in (None, self._written_at) else None

    def write(self, state: State, path: Path) -> Path | None:
        """Returns the file that an edited table was written to, if none held its rows yet."""
        check_output(path, state.experiment.inputs)
        table = state.experiment.table
        table_path = table.keep_for(path) if isinstance(table, EditedTable) else None
        model_file.save(model_file.Saved.of(with_every_edit(state.timeline).model, state.experiment), path)
        self.path = path
        self._latest = state
        self._written_at = _written_at(path)
        self._editions[path.resolve()] = state.edition
        return table_path
