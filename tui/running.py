"""Running the app, and saving the work if anything goes wrong."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..core.base.files import discard_unfinished
from ..core.workbench.opening import Request, rescue, work_at_risk
from ..core.workbench.session import Session
from .app import Treelab
from .runner import Runner
from .signals import ending_with_terminal, ignore_endings, interrupt_on_endings

SWITCH_SECONDS = 0.001


@contextmanager
def quick_turns() -> Iterator[None]:
    """The UI thread gets its turn sooner while interpreted work runs beside it."""
    before = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(before)


def _rescue(session: Session, crashed: bool) -> list[Path | None]:
    states = work_at_risk(session)
    if crashed and session.state not in states:
        states.insert(0, session.state)
    return [rescue(session, state) for state in states]


def _tell_rescued(paths: list[Path | None]) -> None:
    # The terminal may be gone.
    with suppress(OSError):
        for path in paths:
            told = f"your work is saved in {path}" if path else "the work could not be saved"
            print(f"treelab: {told}", file=sys.stderr)


def tidy_up(app: Treelab) -> list[Path]:
    """Stop the app's work, and save what the user did not choose to leave. Returns the trees' files, latest first."""
    ignore_endings()
    for runner in Runner.everyone:
        runner.cancel()
    discard_unfinished()
    if app.left_on_purpose:
        return []
    if app.editing and app.editing.unsaved:
        _tell_rescued([app.editing.rescue()])
    paths = _rescue(app.main.session, crashed=bool(app.return_code)) if app.main else []
    _tell_rescued(paths)
    return [path for path in paths if path]


def run(request: Request | None) -> int:
    """Returns the exit status."""
    interrupt_on_endings()
    app = Treelab(request)
    try:
        with quick_turns(), ending_with_terminal():
            app.run()
    finally:
        tidy_up(app)
        interrupt_on_endings()
    return app.return_code or 0
