"""Running a command: progress on standard error, one clear message for bad input, and Ctrl+C at once."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from typing import NoReturn, TypeVar

from ...core.base.errors import OUT_OF_MEMORY, TreelabError
from ...core.base.files import discard_unfinished
from ...core.base.notes import Part
from ...core.base.progress import Monitor
from ...core.base.text import printable
from ..signals import interrupt_on_endings
from .naming import with_flags

Result = TypeVar("Result")

# Exit statuses. A shell reports a signal as 128 and its number.
BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141
# Work that ends sooner than this shows no progress.
QUIET_SECONDS = 0.5


def _leave(status: int, message: str = "") -> NoReturn:
    """End without waiting for threads that are inside a library's long call."""
    discard_unfinished()
    # The terminal may be gone.
    with suppress(OSError):
        if message:
            print(f"treelab: {message}", file=sys.stderr)
        sys.stderr.flush()
    os._exit(status)


def _refuse(message: Part) -> NoReturn:
    _leave(BAD_INPUT, printable(with_flags(message)))


@contextmanager
def reporting() -> Iterator[None]:
    interrupt_on_endings()
    try:
        yield
        sys.stdout.flush()
    except TreelabError as error:
        _refuse(error.note)
    except MemoryError:
        _refuse(OUT_OF_MEMORY)
    except KeyboardInterrupt:
        _leave(INTERRUPTED, "stopped")
    except BrokenPipeError:
        _leave(PIPE_CLOSED)
    except OSError as error:
        _refuse(f"{error.filename or 'Cannot write the output'}: {error.strerror or error}.")


def watched(work: Callable[[], Result]) -> Result:
    """Do the work on another thread, so that this one can show its progress and hear Ctrl+C."""
    monitor = Monitor(is_shown=sys.stderr.isatty())
    outcome = Future[Result]()

    def run() -> None:
        try:
            with monitor.watching():
                outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    start = time.monotonic()
    shown = ""
    try:
        while not wait([outcome], 0.1).done:
            status = printable(monitor.status)[:70]
            if monitor.is_shown and time.monotonic() > start + QUIET_SECONDS and status != shown:
                print(f"\r{status}\x1b[K", end="", file=sys.stderr, flush=True)
                shown = status
    finally:
        monitor.cancelled = True
        if shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
    return outcome.result()
