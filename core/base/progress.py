"""How long work reports its progress and learns that it should stop."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import numpy as np


class Cancelled(Exception):
    """The user stopped the work."""


@dataclass(eq=False)
class Stage:
    label: str
    total: float = 0
    done: float = 0

    def advance(self, amount: float = 1) -> None:
        self.done += amount
        checkpoint()


class Monitor:
    """Shared between a piece of work and whoever shows it, who polls `status`."""

    def __init__(self, is_shown: bool = False) -> None:
        self.is_shown = is_shown
        # In an array, so that a kernel can see it change.
        self.cancel_flag = np.zeros(1, np.bool_)
        self.stages: list[Stage] = []

    @property
    def cancelled(self) -> bool:
        return bool(self.cancel_flag[0])

    @cancelled.setter
    def cancelled(self, value: bool) -> None:
        self.cancel_flag[0] = value

    def __reduce__(self) -> tuple[type["Monitor"], tuple[()]]:
        # Work sent to another process has nobody watching it there.
        return Monitor, ()

    @property
    def status(self) -> str:
        """The outermost stage that is running, such as 'Growing 40%'."""
        # A copy, since the working thread may end the stage at any moment.
        stages = self.stages.copy()
        if not stages:
            return ""
        outer = stages[0]
        return f"{outer.label} {min(outer.done / outer.total, 1):.0%}" if outer.total else outer.label

    @contextmanager
    def watching(self) -> Iterator[None]:
        token = _monitor.set(self)
        try:
            yield
        finally:
            _monitor.reset(token)


_monitor: ContextVar[Monitor | None] = ContextVar("monitor", default=None)


def monitor() -> Monitor:
    return _monitor.get() or Monitor()


def checkpoint() -> None:
    """Stop here, if the user has cancelled the work."""
    if (current := _monitor.get()) and current.cancelled:
        raise Cancelled


@contextmanager
def stage(label: str, total: float = 0, *, urgent: bool = False) -> Iterator[Stage]:
    """Name the work inside. An urgent stage is shown in place of the stages around it."""
    checkpoint()
    stages = monitor().stages
    current = Stage(label, total)
    stages.insert(0 if urgent else len(stages), current)
    try:
        yield current
    finally:
        stages.remove(current)
