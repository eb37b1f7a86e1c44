"""Running work side by side: whole trees through joblib, and parts of one tree on threads."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from functools import cache
from typing import Generic, TypeVar

from .progress import Monitor, checkpoint, monitor, stage

Item = TypeVar("Item")
Result = TypeVar("Result")

# Set inside a parallel task, where the other cores are taken already.
_crowded = ContextVar("crowded", default=False)


@cache
def _cores() -> int:
    """The cores that this process may use, which a container's quota can make fewer than the machine has."""
    from joblib import cpu_count

    return int(cpu_count())


def _wanted(jobs: int | None) -> int:
    """As in scikit-learn, a count that is given overrules that of `joblib.parallel_config`. With neither, it is -1."""
    if jobs:
        return jobs
    from joblib.parallel import get_active_backend

    _, configured = get_active_backend()
    return int(configured or -1)


def threads(jobs: int | None) -> int:
    """The threads to use. None is joblib's setting, or else all cores; a negative count is joblib's: -1 is all."""
    if _crowded.get():
        return 1
    jobs = _wanted(jobs)
    return jobs if jobs > 0 else max(1, _cores() + 1 + jobs)


def _task(watcher: Monitor, work: Callable[[Item], Result], item: Item) -> Result:
    token = _crowded.set(True)
    try:
        with watcher.watching():
            checkpoint()
            return work(item)
    finally:
        _crowded.reset(token)


def map_trees(label: str, work: Callable[[Item], Result], items: Sequence[Item], jobs: int | None) -> list[Result]:
    """Run tasks on threads, or wherever `joblib.parallel_config` sends them, such as to a cluster."""
    from joblib import Parallel, delayed
    from joblib.parallel import ThreadingBackend, get_active_backend

    backend, _ = get_active_backend(prefer="threads")
    with stage(label, len(items)) as progress:

        def counted(result: Result) -> Result:
            progress.advance()
            return result

        # joblib's own threads are polled every 10 ms, which is the time of several small trees.
        if _crowded.get() or len(items) == 1 or type(backend) is ThreadingBackend:
            return map_threads(lambda item: counted(work(item)), items, threads(jobs))
        return_as = "generator" if backend.supports_return_generator else "list"
        # Other processes get large arrays as mapped files. Read-only ones would need kernels of their own.
        parallel = Parallel(n_jobs=_wanted(jobs), prefer="threads", return_as=return_as, mmap_mode="c")
        return [counted(result) for result in parallel(delayed(_task)(monitor(), work, item) for item in items)]


class _Crew(Generic[Item]):
    """The calling thread and its helpers, which each take their next task themselves."""

    def __init__(self, work: Callable[[Item], Iterable[Item]], waiting: list[Item], most_helpers: int) -> None:
        self._work = work
        self._waiting = waiting
        self._most_helpers = most_helpers
        self._helpers: list[Future[None]] = []
        self._watcher = monitor()
        self._changed = threading.Condition()
        self._running = 0
        self._ended = False

    def run(self) -> None:
        with ThreadPoolExecutor(self._most_helpers) as pool:
            _task(self._watcher, self._take_tasks, pool)
        for helper in self._helpers:
            helper.result()

    def _take_tasks(self, pool: ThreadPoolExecutor) -> None:
        try:
            while self._do_next(pool):
                checkpoint()
        finally:
            # Either all is done, or this thread has failed and the others should stop.
            with self._changed:
                self._ended = True
                self._changed.notify_all()

    def _do_next(self, pool: ThreadPoolExecutor) -> bool:
        """Returns whether there was a task."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or not self._running or self._ended)
            if self._ended or not self._waiting:
                return False
            item = self._waiting.pop()
            self._running += 1
            if self._waiting and len(self._helpers) < self._most_helpers:
                self._helpers.append(pool.submit(_task, self._watcher, self._take_tasks, pool))
        more = self._work(item)
        with self._changed:
            self._waiting.extend(more)
            self._running -= 1
            self._changed.notify_all()
        return True


def spread(work: Callable[[Item], Iterable[Item]], items: Iterable[Item], count: int) -> None:
    """Run tasks that give rise to more tasks. The newest goes first, so that few wait in memory."""
    waiting = list(items)
    if count > 1:
        _Crew(work, waiting, count - 1).run()
        return
    while waiting:
        checkpoint()
        waiting.extend(work(waiting.pop()))


def map_threads(work: Callable[[Item], Result], items: Sequence[Item], count: int) -> list[Result]:
    """Run tasks that share memory and release the GIL."""
    results: dict[int, Result] = {}

    def run(index: int) -> tuple[()]:
        results[index] = work(items[index])
        return ()

    # Reversed, because the newest task goes first.
    spread(run, reversed(range(len(items))), max(1, min(count, len(items))))
    return [results[index] for index in range(len(items))]
