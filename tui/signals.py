"""Being told to end, or losing the terminal: both arrive as Ctrl+C does, so that the same tidying follows."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import NoReturn

# Windows has no SIGHUP.
ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
# Textual sets handlers for these, and does not put the earlier ones back.
TEXTUALS = [
    getattr(signal, name) for name in ("SIGWINCH", "SIGTSTP", "SIGCONT", "SIGTTOU", "SIGTTIN") if hasattr(signal, name)
]
STANDARD_INPUT = 0
WATCH_SECONDS = 0.5


class Ended(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number


def ignore_endings() -> None:
    """A closing terminal sends several signals, and a later one must not cut the tidying short."""
    for ending in ENDINGS:
        if signal.getsignal(ending) is _interrupt:
            signal.signal(ending, lambda number, frame: None)


def _interrupt(number: int, frame: FrameType | None) -> NoReturn:
    ignore_endings()
    raise Ended(number)


def interrupt_on_endings() -> None:
    for ending in ENDINGS:
        # One that the caller has set aside, as nohup does, stays so.
        if signal.getsignal(ending) is not signal.SIG_IGN:
            signal.signal(ending, _interrupt)


@contextmanager
def ending_with_terminal() -> Iterator[None]:
    """A terminal that closes sends no signal to a process that it does not control, such as one under setsid."""
    over = threading.Event()

    def watch() -> None:
        while os.isatty(STANDARD_INPUT):
            if over.wait(WATCH_SECONDS):
                return
        os.kill(os.getpid(), signal.SIGTERM)

    if os.isatty(STANDARD_INPUT):
        threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        over.set()


@contextmanager
def _handlers_kept() -> Iterator[None]:
    import ctypes

    # A handler that was set from C, as readline's for a resize is, is unknown to the signal module.
    get_in_c = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int)(("PyOS_getsig", ctypes.pythonapi))
    set_in_c = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)(("PyOS_setsig", ctypes.pythonapi))
    before = [(number, signal.getsignal(number), get_in_c(number)) for number in ENDINGS + TEXTUALS]
    try:
        yield
    finally:
        for number, in_python, in_c in before:
            signal.signal(number, signal.SIG_DFL if in_python is None else in_python)
            set_in_c(number, in_c)


@contextmanager
def borrowed_signals() -> Iterator[None]:
    """For the workbench in another program: an ending reaches that program's own handler, after the tidying."""
    try:
        with _handlers_kept(), ending_with_terminal():
            interrupt_on_endings()
            yield
    except Ended as ended:
        signal.raise_signal(ended.number)
        raise KeyboardInterrupt from None
