"""How much memory is free, and freeing more.

psutil knows only the machine's, and a container is ended at its own limit.
"""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

OWN_GROUPS = Path("/proc/self/cgroup")
ALL_GROUPS = Path("/sys/fs/cgroup")


@dataclass(frozen=True)
class _Names:
    """What one version of Linux's control groups calls its files and figures."""

    limit: str
    usage: str
    # Cached files count as used, but are given up when memory runs short.
    cached: tuple[str, ...]


# By the controller that OWN_GROUPS names, which is also its folder. Version 2 names none.
VERSIONS = {
    "memory": _Names("memory.limit_in_bytes", "memory.usage_in_bytes", ("total_active_file", "total_inactive_file")),
    "": _Names("memory.max", "memory.current", ("active_file", "inactive_file")),
}


def _text(path: Path) -> str:
    """Nothing, where there is no such file."""
    with suppress(OSError):
        return path.read_text(encoding="utf-8", errors="replace")
    return ""


def _free_in(group: Path, names: _Names) -> int | None:
    """None if the group has no limit."""
    limit = _text(group / names.limit).strip()
    if not limit.isdecimal():
        return None
    figures = dict(line.split() for line in _text(group / "memory.stat").splitlines())
    used = int(_text(group / names.usage) or 0) - sum(int(figures.get(name, 0)) for name in names.cached)
    return max(0, int(limit) - used)


def _free_in_groups() -> Iterator[int]:
    """The process's own group limits it, and so does each above. A container sees its group as the topmost."""
    for line in _text(OWN_GROUPS).splitlines():
        _, controller, path = line.split(":", 2)
        if names := VERSIONS.get(controller):
            own = PurePosixPath(path.lstrip("/"))
            for group in (own, *own.parents):
                if (free := _free_in(ALL_GROUPS / controller / group, names)) is not None:
                    yield free


def free_memory() -> int:
    """In bytes."""
    import psutil

    return min([psutil.virtual_memory().available, *_free_in_groups()])


def give_back_memory() -> None:
    """Return freed memory to the system. glibc keeps each thread's apart, where no other thread can use it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
