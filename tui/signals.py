"""Being told to end, or losing the terminal: both arrive as Ctrl+C does, so that the same tidying follows."""

import os
import signal
import threading
import time
from types import FrameType
from typing import NoReturn

# Windows has no SIGHUP.
ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
STANDARD_INPUT = 0
WATCH_SECONDS = 0.5


def ignore_endings() -> None:
    """A closing terminal sends several signals, and a later one must not cut the tidying short."""
    for ending in ENDINGS:
        if signal.getsignal(ending) is _interrupt:
            signal.signal(ending, lambda number, frame: None)


def _interrupt(number: int, frame: FrameType | None) -> NoReturn:
    ignore_endings()
    raise KeyboardInterrupt


def interrupt_on_endings() -> None:
    for ending in ENDINGS:
        # One that the caller has set aside, as nohup does, stays so.
        if signal.getsignal(ending) is not signal.SIG_IGN:
            signal.signal(ending, _interrupt)


def end_with_terminal() -> None:
    """A terminal that closes sends no signal to a process that it does not control, such as one under setsid."""

    def watch() -> None:
        while os.isatty(STANDARD_INPUT):
            time.sleep(WATCH_SECONDS)
        os.kill(os.getpid(), signal.SIGTERM)

    if os.isatty(STANDARD_INPUT):
        threading.Thread(target=watch, daemon=True).start()
