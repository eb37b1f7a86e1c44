"""The workbench on a DataFrame, as a guest in the user's own process."""

import asyncio
import sys
import threading
from functools import partial
from typing import Any

from ..core.api.estimators import TreeClassifier, TreeRegressor
from ..core.api.exploring import estimator_at, session_on
from ..core.base.errors import TreelabError
from ..core.base.notes import Note
from ..core.io.frame_table import FrameTable
from ..core.workbench.session import Session
from .app import Treelab
from .naming import in_workbench
from .running import quick_turns, tidy_up
from .screens.prompt import Question
from .signals import borrowed_signals

QUITTING_RETURNS = Note("Quitting hands Python the tree as it stands on the screen.", code="quitting-returns")
STEP_THROUGH = "`tree.step_through(X, y)` shows a fitted tree growing, in a notebook or a browser."


class Explorer(Treelab):
    """The workbench whose last tree is returned, and so needs no saving."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        table = session.state.experiment.table
        assert isinstance(table, FrameTable)
        self._table = table
        session.tell(QUITTING_RETURNS)
        self._first = session, session.view()

    @property
    def estimator(self) -> TreeClassifier | TreeRegressor:
        assert self.main
        return estimator_at(self.main.session.state, self._table)

    def _begin(self) -> None:
        self._opened(self._first)

    async def action_quit(self) -> None:
        if self.main and self.main.acts.pending:
            # The keys that were pressed before this one belong to the tree that is returned.
            self.main.act(lambda session: None, self._leave)
        else:
            self._leave()

    def _end_after_tree(self) -> None:
        """Ask only about edits that the returned tree would lack."""
        assert self.main
        timeline = self.main.session.timeline
        if self.main.session.unsaved and timeline.position < timeline.last_edit:
            with_them = partial(self.main.act, Session.go_to_last_edit, self._end_after_tree)
            without_them = partial(self._after_dropped_edits, "quit", self._end)
            text = f"The tree is returned at step {timeline.position:,}, and there are edits by hand at later steps."
            answers = {"e": ("quit with every edit", with_them), "y": ("quit at this step", without_them)}
            self.push_screen(Question("Edits at later steps", text, answers))
        else:
            self._after_dropped_edits("quit", self._end)


def _loop_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _require_terminal() -> None:
    # Textual reads and draws through the process's own streams, which a Jupyter kernel may share with its server.
    streams = (sys.stdin, sys.stdout, sys.__stdin__, sys.__stderr__)
    if not all(stream and stream.isatty() for stream in streams):
        text = f"explore needs a terminal, and a notebook or a pipe is not one. {STEP_THROUGH}"
        raise TreelabError(text, code="no-terminal")
    if threading.current_thread() is not threading.main_thread() or _loop_is_running():
        text = "explore takes over the terminal, so call it from the main thread, and not from async code."
        raise TreelabError(text, code="not-main-thread")


def explore(
    frame: Any, target: str | None = None, *, estimator: TreeClassifier | TreeRegressor | None = None, **options: Any
) -> TreeClassifier | TreeRegressor:
    """Open the workbench on a DataFrame, and return the tree as it was left.

    Press r to grow the whole tree, ? for all the keys, and q or Ctrl+C to come back.

    Parameters
    ----------
    frame : DataFrame
        A pandas, Polars or Arrow table of the features and the target. It is never changed.
    target : str, optional
        The column to predict. By default it is the estimator's, or else it is guessed.
    estimator : TreeClassifier or TreeRegressor, optional
        A fitted tree to go on from, whose training rows the frame holds. It is never changed.
    **options
        The command line's options, with underscores, such as `algorithm="id3"`, `max_depth=3`,
        `ignore=["Name"]` or `test_size=0.25`. Those that find a table in a file, such as `sep`, do not apply.

    Returns
    -------
    TreeClassifier or TreeRegressor
        A new, fitted estimator: the tree at the step on the screen, with its edits, settings and threshold.
        It predicts from the frame's columns, and its labels are the frame's own values.
        If another table was opened on the way, it is that table's tree.

    Raises
    ------
    TreelabError
        If the frame or an option is at fault, or if there is no terminal. In a notebook, use
        `tree.step_through(X, y)`. After a crash or a signal, unsaved work is in `frame-recovered.treelab`.

    Examples
    --------
    >>> from treelab.core import read_table
    >>> from treelab.tui import explore
    >>> frame = read_table("sample:titanic")
    >>> tree = explore(frame, target="Survived", max_depth=3)  # doctest: +SKIP
    >>> tree.predict(frame.head())  # doctest: +SKIP
    >>> tree = explore(frame, estimator=tree)  # doctest: +SKIP
    """
    _require_terminal()
    app = Explorer(session_on(frame, target, estimator, options, in_workbench))
    with borrowed_signals(), quick_turns():
        try:
            # A loop of its own leaves the caller's alone. Closing it gives the terminal back, even after a signal.
            with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
                runner.run(app.run_async())
        finally:
            rescued = tidy_up(app)
        if not app.left_on_purpose and not app.return_code:
            # Textual ends quietly when an interrupt cancels it.
            raise KeyboardInterrupt
    if app.return_code:
        text = "The workbench crashed."
        if rescued:
            text += f" To go on, call explore(frame, estimator=load({str(rescued[0])!r}))."
        raise TreelabError(text, code="workbench-crashed")
    # The workbench has no setting for the folds that the estimator's next fit is to use.
    return app.estimator if estimator is None else app.estimator.set_params(cv=estimator.cv)
