"""The draft in hand, with its undo history and its standing to the files and to the session."""

from collections import deque
from dataclasses import replace
from pathlib import Path

from ...base.errors import TreelabError
from ...base.files import check_output
from ...base.notes import Note
from ...experiment.experiment import Experiment
from ...io.edited_table import ENDING, EditedTable
from ...io.table import Table
from ...io.writing import would_run
from ...settings.choices import FILE_OPTIONS, Choices
from .draft import Draft
from .outcome import experiment_of
from .starting import choices_in_full, draft_of, empty_draft

MOST_UNDONE = 1000


class Editing:
    def __init__(self, experiment: Experiment | None = None) -> None:
        """On the experiment's table, or else on an empty one."""
        self.draft = draft_of(experiment) if experiment else empty_draft(Choices())
        self._undo: deque[Draft] = deque(maxlen=MOST_UNDONE)
        self._redo: list[Draft] = []
        # The table as it was read from its file, and the session's experiment; each with its draft.
        self._opened: tuple[Draft, Table] | None = None
        self._shared: tuple[Draft, Experiment] | None = None
        if experiment:
            self._note_taken_from(experiment)

    def _note_taken_from(self, experiment: Experiment) -> None:
        self._shared = self.draft, experiment
        if not isinstance(experiment.table, EditedTable):
            self._opened = self.draft, experiment.table

    def _snapshot(self) -> Draft:
        """The draft without its cached CSV, so that a long history stays small."""
        return replace(self.draft)

    def become(self, draft: Draft) -> None:
        if draft != self.draft:
            self._undo.append(self._snapshot())
            self._redo.clear()
            self.draft = draft

    def undo(self) -> None:
        if not self._undo:
            raise TreelabError("There is nothing to undo.")
        self._redo.append(self._snapshot())
        self.draft = self._undo.pop()

    def redo(self) -> None:
        if not self._redo:
            raise TreelabError("There is nothing to redo.")
        self._undo.append(self._snapshot())
        self.draft = self._redo.pop()

    def _unedited_table(self, draft: Draft) -> Table | None:
        if self._opened is None or draft.files.source_replaced:
            return None
        opened, table = self._opened
        return table if draft.has_cells_of(opened) else None

    def experiment_of(self, draft: Draft) -> Experiment:
        return experiment_of(draft, self._unedited_table(draft))

    @property
    def is_in_session(self) -> bool:
        return self._shared is not None and self._shared[0] == self.draft

    def note_in_session(self, draft: Draft, experiment: Experiment) -> None:
        self._shared = draft, experiment

    def follow(self, experiment: Experiment) -> None:
        """Catch up with the session, where settings may have changed, or an undo brought back another table."""
        if self.draft.is_blank or self.is_in_session:
            self.become(self._draft_for(experiment))
            self._note_taken_from(experiment)
        elif self._shared and self._shared[1].choices.settings != experiment.choices.settings:
            # The draft has edits that the session never took. They stay, under the session's new settings.
            self.become(replace(self.draft, choices=replace(self.draft.choices, settings=experiment.choices.settings)))
            self._shared = self._shared[0], experiment

    def _draft_for(self, experiment: Experiment) -> Draft:
        if self._shared is None or self._shared[1].table is not experiment.table:
            return draft_of(experiment)
        draft, known = self._shared
        if known is experiment:
            return draft
        # The session's row numbers count no empty rows.
        cells = draft.filled if isinstance(experiment.table, EditedTable) else draft
        return replace(cells, choices=choices_in_full(experiment))

    def lacks_file(self, draft: Draft) -> bool:
        if draft.is_blank or self._unedited_table(draft):
            return False
        return draft.files.holder(draft.csv) is None

    @property
    def unsaved(self) -> bool:
        return self.lacks_file(self.draft)

    def check_path(self, path: Path) -> None:
        """The source is allowed, so the caller must ask before it replaces a file."""
        if path.suffix.lower() != ENDING:
            raise TreelabError(f"The table is saved as CSV, so its name must end in {ENDING}.")
        values = self.draft.choices.values
        check_output(path, [Path(values[name]) for name in FILE_OPTIONS if values[name]])

    def save(self, path: Path) -> Note:
        self.check_path(path)
        self.draft.files.save(self.draft.csv, path)
        text = f"Saved {path}"
        if any(map(would_run, set(self.draft.names).union(*self.draft.rows))):
            text += ". Cells keep their text exactly, so a spreadsheet would take some for formulas"
        return Note(text, code="table-saved")

    def rescue(self) -> Path | None:
        return self.draft.files.rescue(self.draft.csv)
