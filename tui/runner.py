"""Running work off the UI thread."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar, TypeVar
from weakref import WeakSet

from textual.dom import DOMNode

from ..core.base.errors import OUT_OF_MEMORY, TreelabError
from ..core.base.progress import Cancelled, Monitor
from ..core.base.text import printable
from .naming import on_screen

Result = TypeVar("Result")


@dataclass(eq=False)
class _Job:
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[TreelabError], object]
    monitor: Monitor = field(default_factory=partial(Monitor, is_shown=True))


def _raise(error: BaseException) -> None:
    raise error


class Runner:
    """Runs jobs in order, and hands each result to the UI thread. A cancelled job's result is dropped.

    Its thread is a daemon, unlike a Textual worker's, so that quitting never waits for a library's long call.
    """

    everyone: ClassVar[WeakSet["Runner"]] = WeakSet()

    def __init__(self, owner: DOMNode) -> None:
        self._owner = owner
        self._lock = threading.Lock()
        self._waiting: deque[_Job] = deque()
        # The jobs whose results have not reached the UI yet.
        self._open: list[_Job] = []
        self._running = False
        self.everyone.add(self)

    @property
    def pending(self) -> int:
        return len(self._open)

    @property
    def backlog(self) -> int:
        """How many jobs wait behind the one that is running."""
        return len(self._waiting)

    @property
    def status(self) -> str:
        return self._open[0].monitor.status if self._open else ""

    def submit(
        self,
        work: Callable[[], Result],
        done: Callable[[Result], object],
        failed: Callable[[TreelabError], object] | None = None,
    ) -> None:
        job = _Job(work, done, failed or self.report)
        self._open.append(job)
        with self._lock:
            self._waiting.append(job)
            if not self._running:
                self._running = True
                threading.Thread(target=self._drain, daemon=True).start()

    def replace(self, work: Callable[[], Result], done: Callable[[Result], object]) -> None:
        """Run this in place of whatever is running or waiting."""
        self.cancel()
        self.submit(work, done)

    def cancel(self) -> None:
        for job in self._open:
            job.monitor.cancelled = True
        self._open.clear()
        with self._lock:
            self._waiting.clear()

    def report(self, error: TreelabError, pressed: tuple[str, ...] = ()) -> None:
        """`pressed` holds the keys that led to the screen in sight."""
        self._owner.app.notify(printable(on_screen(error.note, pressed)), severity="warning", markup=False, timeout=7)

    def _drain(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self._running = False
                    return
                job = self._waiting.popleft()
            self._run(job)

    def _run(self, job: _Job) -> None:
        outcome: tuple[Callable[[Any], object], object]
        try:
            with job.monitor.watching():
                outcome = job.done, job.work()
        except Cancelled:
            return
        except TreelabError as error:
            outcome = job.failed, error
        except MemoryError:
            outcome = job.failed, TreelabError(OUT_OF_MEMORY)
        except Exception as error:
            outcome = _raise, error
        # RuntimeError: the app has closed, and its event loop with it.
        with suppress(RuntimeError):
            self._owner.call_later(self._deliver, job, *outcome)

    def _deliver(self, job: _Job, use: Callable[[Any], object], value: object) -> None:
        if job in self._open:
            self._open.remove(job)
            use(value)
