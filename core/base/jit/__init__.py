"""Kernels: plain Python functions that run as they are on small work, and compiled on large.

A kernel allocates nothing, indexes its arrays by whole numbers only, and calls only other kernels.
Interpreted, it gets memoryviews in place of arrays, since those yield plain Python numbers.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np

from . import cache

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Kernel = TypeVar("Kernel", bound=Callable[..., Any])

# Work is counted in cells visited, each of which takes the interpreter about a microsecond.
CELLS_PER_SECOND = 1_000_000
# These many take about as long as loading the cached machine code, and as compiling it.
LOADING_WORK = 700_000
COMPILING_WORK = 20_000_000

_unregistered: list[tuple[Callable[..., Any], bool]] = []
_compiled: dict[Callable[..., Any], Callable[..., Any]] = {}
# For a kernel that only the interpreter can run, the one that compiled code calls in its place.
_stand_ins: dict[Callable[..., Any], Callable[..., Any]] = {}
_lock = threading.Lock()
_interpreted_work = 0.0
_loaded = False
_preloading = ContextVar("preloading", default=False)


def kernel(function: Kernel) -> Kernel:
    _unregistered.append((function, False))
    return function


def inline(function: Kernel) -> Kernel:
    """A kernel that is called too often to pay for passing its arguments."""
    _unregistered.append((function, True))
    return function


def compiled_as(stand_in: Callable[..., Any]) -> Callable[[Kernel], Kernel]:
    """An inline kernel in any Python at all. Compiled code calls `stand_in`, which must answer the same."""

    def register(function: Kernel) -> Kernel:
        _stand_ins[function] = stand_in
        return inline(function)

    return register


def on_arrays(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel that does the same for every value, to be called from Python with arrays in place of numbers."""
    return function


@contextmanager
def uncompiled() -> Iterator[None]:
    """Count the time spent inside towards the change to compiled code, since a guess at the work can be far out."""
    global _interpreted_work
    start = time.thread_time()
    try:
        yield
    finally:
        _interpreted_work += (time.thread_time() - start) * CELLS_PER_SECOND


def expect(work: float) -> bool:
    """Say that this much work is coming; returns whether it will run compiled."""
    global _loaded
    if _preloading.get():
        return True
    if choice := os.environ.get("TREELAB_COMPILE"):
        return choice != "never"
    if not _loaded and work + _interpreted_work > LOADING_WORK:
        if not cache.is_warm():
            cache.start_warming()
            if work < COMPILING_WORK:
                return False
            cache.wait_until_warm()
        _loaded = True
    return _loaded


def preload(exercise: Callable[[], None]) -> None:
    """Load the compiled kernels that `exercise` calls, while other threads go on with the interpreter."""
    global _loaded
    if _loaded or os.environ.get("TREELAB_COMPILE"):
        return
    cache.wait_until_warm()
    if cache.is_warm():
        token = _preloading.set(True)
        try:
            exercise()
        finally:
            _preloading.reset(token)
        _loaded = True


def call(
    work: float, function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Run a kernel whichever way is quicker for `work` cells."""
    if expect(work):
        return cast(Result, (_compiled.get(function) or _compile(function, args))(*args))
    with uncompiled():
        return function(*map(plain, args), **kwargs)


def plain(value: Any) -> Any:
    """A kernel's argument, as the interpreter reads it fastest."""
    if isinstance(value, np.ndarray):
        return value.data
    if isinstance(value, tuple):
        return type(value)(*map(plain, value))
    return value


def _compile(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Callable[..., Any]:
    from . import compiler

    folder = cache.usable_folder()
    with _lock:
        while _unregistered:
            helper, inlined = _unregistered.pop()
            compiler.register(helper, _stand_ins.get(helper, helper), inlined)
        if function not in _compiled:
            _compiled[function] = compiler.compiled(function, arguments, folder)
    return _compiled[function]
