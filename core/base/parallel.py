"""Running work side by side: whole trees through joblib, and parts of one tree on threads."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextvars import ContextVar
from functools import cache
from typing import TypeVar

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
    """Run tasks through joblib, so that `joblib.parallel_config` can send them to a cluster."""
    from joblib import Parallel, delayed
    from joblib.parallel import get_active_backend

    results = []
    with stage(label, len(items)) as progress:
        if _crowded.get() or len(items) == 1:
            done: Iterable[Result] = map(work, items)
        else:
            backend, _ = get_active_backend(prefer="threads")
            return_as = "generator" if backend.supports_return_generator else "list"
            # Other processes get large arrays as mapped files. Read-only ones would need kernels of their own.
            parallel = Parallel(n_jobs=_wanted(jobs), prefer="threads", return_as=return_as, mmap_mode="c")
            done = parallel(delayed(_task)(monitor(), work, item) for item in items)
        for result in done:
            results.append(result)
            progress.advance()
    return results


def spread(work: Callable[[Item], Iterable[Item]], items: Iterable[Item], count: int) -> None:
    """Run tasks that give rise to more tasks. The newest goes first, so that few wait in memory."""
    waiting = list(items)
    watcher = monitor()
    if count == 1:
        while waiting:
            checkpoint()
            waiting.extend(work(waiting.pop()))
        return
    with ThreadPoolExecutor(count) as pool:
        running: set[Future[Iterable[Item]]] = set()
        while waiting or running:
            while waiting and len(running) < count:
                running.add(pool.submit(_task, watcher, work, waiting.pop()))
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for future in done:
                waiting.extend(future.result())


def map_threads(work: Callable[[Item], Result], items: Sequence[Item], count: int) -> list[Result]:
    """Run tasks that share memory and release the GIL."""
    results: dict[int, Result] = {}

    def run(index: int) -> tuple[()]:
        results[index] = work(items[index])
        return ()

    # Reversed, because the newest task goes first.
    spread(run, reversed(range(len(items))), max(1, min(count, len(items))))
    return [results[index] for index in range(len(items))]
