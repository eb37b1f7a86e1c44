"""The cache of compiled kernels: in the user's cache folder, and filled by a process of its own.

Compiling holds the GIL for many seconds, so it stays out of the process that draws the screen.
"""

import os
import subprocess
import sys
import time
import zlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ..progress import checkpoint, stage

READY = "ready"
WARMING_PROGRAM = "treelab.core.warm_up"


def _shapes_kernels(source: Path) -> bool:
    """Whether the file holds kernels, or the records, enums or criteria that they are compiled with."""
    if source.name.endswith(("records.py", "algorithms.py")) or source.parent.name == "criteria":
        return True
    return b"jit import" in source.read_bytes()


@cache
def folder() -> Path:
    """A folder for this install and these sources.

    Numba checks only the file that holds a cached function, not those of the kernels that it calls.
    """
    from platformdirs import user_cache_path

    package = Path(__file__).parents[2]
    numba = find_spec("numba")
    sources = [path for path in sorted(package.rglob("*.py")) if _shapes_kernels(path)]
    sources.append(Path(__file__).with_name("__init__.py"))
    if numba and numba.origin:
        sources.append(Path(numba.origin))
    install = zlib.crc32(os.fsencode(f"{package}{sys.prefix}{sys.version}"))
    version = zlib.crc32(str([path.stat().st_mtime_ns for path in sources]).encode())
    root = Path(os.environ.get("TREELAB_CACHE") or user_cache_path("treelab"))
    return root / f"kernels-{install:08x}" / f"{version:08x}"


def writable_folder() -> Path | None:
    try:
        folder().mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder() if os.access(folder(), os.W_OK) else None


def is_warm() -> bool:
    return (folder() / READY).exists()


@cache
def start_warming() -> "subprocess.Popen[bytes] | None":
    """Fill the cache in a process that may outlive this one, so that short commands gain from it too."""
    if is_warm() or not writable_folder():
        return None
    return subprocess.Popen(
        [sys.executable, "-P", "-m", WARMING_PROGRAM],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=folder().parent,
        env=os.environ | {"TREELAB_COMPILE": "always", "TREELAB_CACHE": str(folder().parents[1].resolve())},
        start_new_session=True,
    )


def is_warming() -> bool:
    """Whether this process's helper, or another process that it gave way to, is still compiling."""
    from filelock import FileLock, Timeout

    process = start_warming()
    if process is None or is_warm():
        return False
    if process.poll() is None:
        return True
    try:
        with FileLock(folder() / "lock", timeout=0):
            return False
    except Timeout:
        return True


def wait_until_warm() -> None:
    with stage("Compiling the engine (once, about a minute)", urgent=True):
        while is_warming():
            checkpoint()
            time.sleep(0.1)
