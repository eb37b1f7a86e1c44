"""The cache of compiled kernels: in the user's cache folder, and filled by a process of its own.

Compiling holds the GIL for many seconds, so it stays out of the process that draws the screen. Numba trusts its files,
so the cache counts as warm only while each matches its checksum. One that is damaged is filled again, and one that is
out of reach is done without.
"""

import json
import logging
import os
import shutil
import subprocess
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from ..files import write_bytes
from ..progress import checkpoint, monitor, stage

# Written last, with the checksum of each of Numba's index (.nbi) and code (.nbc) files.
READY = "ready"
KERNEL_FILES = "*/*.nb[ic]"
WARMING_PROGRAM = "treelab.core.warm_up"
WAITING = "Compiling the engine (once, in about half a minute)"
SECONDS_BETWEEN_LOGS = 10

# Whether this is the process that fills the cache.
_filling = False


def _shapes_kernels(source: Path) -> bool:
    """Whether the file holds kernels, or the records, enums or criteria that they are compiled with."""
    if source.name.endswith(("records.py", "algorithms.py")) or source.parent.name == "criteria":
        return True
    return b"jit import" in source.read_bytes()


def _processor() -> str:
    """Numba's own key for the machine code. Code for another processor is passed over, and compiled anew."""
    from numba.core.registry import cpu_target

    return str(cpu_target.target_context.codegen().magic_tuple())


@cache
def folder() -> Path:
    """A folder for this install, this processor and these sources.

    Numba checks only the file that holds a cached function, not those of the kernels that it calls.
    """
    from platformdirs import user_cache_path

    package = Path(__file__).parents[2]
    numba = find_spec("numba")
    sources = [path for path in sorted(package.rglob("*.py")) if _shapes_kernels(path)]
    sources += [Path(__file__).with_name(name) for name in ("__init__.py", "compiler.py")]
    if numba and numba.origin:
        sources.append(Path(numba.origin))
    install = zlib.crc32(os.fsencode(f"{package}{sys.prefix}{sys.version}{_processor()}"))
    version = zlib.crc32(str([path.stat().st_mtime_ns for path in sources]).encode())
    root = Path(os.environ.get("TREELAB_CACHE") or user_cache_path("treelab"))
    return root.absolute() / f"kernels-{install:08x}" / f"{version:08x}"


@cache
def _writable_folder() -> Path | None:
    """Numba will not even read from a folder that it cannot write to."""
    try:
        folder().mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):  # RuntimeError: the user has no home folder.
        return None
    return folder() if os.access(folder(), os.R_OK | os.W_OK | os.X_OK) else None


def _checksums(place: Path) -> dict[str, int]:
    """Those of the files that can be read."""
    found = {}
    for path in place.glob(KERNEL_FILES):
        with suppress(OSError):
            found[path.relative_to(place).as_posix()] = zlib.crc32(path.read_bytes())
    return found


def _recorded_checksums(place: Path) -> dict[str, int]:
    try:
        return dict(json.loads((place / READY).read_bytes()))
    except (OSError, TypeError, ValueError):
        return {}


@lru_cache(maxsize=1)
def _is_whole(place: Path, written_at: int) -> bool:
    """The files are read once for each time that the cache was filled."""
    recorded = _recorded_checksums(place)
    return bool(recorded) and recorded.items() <= _checksums(place).items()


def is_warm() -> bool:
    if (place := _writable_folder()) is None:
        return False
    try:
        return _is_whole(place, (place / READY).stat().st_mtime_ns)
    except OSError:
        return False


def usable_folder() -> Path | None:
    """Where Numba may load and save kernels, once any process that is filling it has finished."""
    if _filling:
        return folder()
    wait_until_warm()
    return folder() if is_warm() else None


def _remove_damaged(place: Path) -> None:
    sound = dict(_recorded_checksums(place).items() & _checksums(place).items())
    (place / READY).unlink(missing_ok=True)
    for path in place.glob(KERNEL_FILES):
        if path.relative_to(place).as_posix() not in sound:
            path.unlink()


def fill(exercise: Callable[[], None]) -> None:
    """Compile the kernels that `exercise` calls and the cache lacks, unless another process is doing so."""
    global _filling
    from filelock import FileLock, Timeout

    place = folder()
    with suppress(Timeout), FileLock(place / "lock", timeout=0):
        if is_warm():
            return
        _remove_damaged(place)
        _filling = True
        try:
            exercise()
        finally:
            _filling = False
        write_bytes(place / READY, json.dumps(_checksums(place)).encode())
        for stale in place.parent.iterdir():
            if stale != place:
                shutil.rmtree(stale, ignore_errors=True)


@cache
def start_warming() -> "subprocess.Popen[bytes] | None":
    """Fill the cache in a process that may outlive this one, so that short commands gain from it too."""
    if is_warm() or not _writable_folder():
        return None
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", WARMING_PROGRAM],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=folder().parent,
            env=os.environ | {"TREELAB_COMPILE": "always", "TREELAB_CACHE": str(folder().parents[1])},
            start_new_session=True,
        )
    except OSError:
        return None


def is_warming() -> bool:
    """Whether this process's helper, or another process that it gave way to, is still compiling."""
    process = start_warming()
    if process is None or is_warm():
        return False
    if process.poll() is None:
        return True
    from filelock import FileLock, Timeout

    try:
        with FileLock(folder() / "lock", timeout=0):
            return False
    except Timeout:
        return True
    except (OSError, NotImplementedError):  # NotImplementedError: the file system has no locks.
        return False


def wait_until_warm() -> None:
    """Where no screen shows the work's stages, as in a script, the log says what the wait is for."""
    start = time.monotonic()
    next_log = 0
    with stage(WAITING, urgent=True) as waiting:
        while is_warming():
            checkpoint()
            seconds = int(time.monotonic() - start)
            waiting.label = f"{WAITING}: {seconds} s"
            if seconds >= next_log and not monitor().is_shown:
                logging.getLogger("treelab").warning("treelab: %s", waiting.label)
                next_log += SECONDS_BETWEEN_LOGS
            time.sleep(0.1)
