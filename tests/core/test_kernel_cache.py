"""The cache is tried with one tiny kernel, in processes of their own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from treelab.core.base.jit import cache
from treelab.core.base.progress import Monitor

PROGRAM = """
import sys
from treelab.core.base import jit
from treelab.core.base.jit import cache

cache.WARMING_PROGRAM = "tiny"


@jit.kernel
def twice(number):
    return 2 * number


if __name__ != "__main__":
    def run(work):
        return jit.call(work, twice, 21)
elif sys.argv[1:]:
    import tiny
    exec(sys.argv[2])
    result = tiny.run(getattr(jit, sys.argv[1]) + 1)
    loaded = [bool(kernel.stats.cache_hits) for kernel in jit._compiled.values()]
    print(result, {(): "interpreted", (True,): "loaded", (False,): "compiled"}[tuple(loaded)])
else:
    import tiny
    cache.fill(lambda: tiny.run(1))
"""
CUT_SHORT = "for path in cache.folder().glob('*/*.nbc'): path.write_bytes(b'cut')"


def run(work="COMPILING_WORK", before="", **variables):
    program = Path("tiny.py")
    if not program.exists():
        program.write_text(PROGRAM, encoding="utf-8")
    path = os.pathsep.join([str(Path.cwd()), *sys.path])
    environment = os.environ | {"TREELAB_COMPILE": "", "TREELAB_CACHE": "cache", "PYTHONPATH": path} | variables
    done = subprocess.run([sys.executable, "-m", "tiny", work, before], env=environment, capture_output=True, text=True)
    assert all(line.startswith(f"treelab: {cache.WAITING}") for line in done.stderr.splitlines()), done.stderr
    return done.stdout.strip()


def test_a_damaged_cache_is_filled_again():
    assert run() == "42 loaded"
    damages = [
        ("*.nbi", lambda data: b""),
        ("*.nbc", lambda data: data[:-200] + bytes(100) + data[-100:]),
        ("ready", lambda data: data[:9]),
    ]
    for pattern, damage in damages:
        [path] = Path("cache").rglob(pattern)
        path.write_bytes(damage(path.read_bytes()))
        assert run() == "42 loaded"
    assert run(before=f"assert cache.is_warm()\n{CUT_SHORT}") == "42 compiled"


def test_each_processor_has_its_own_cache():
    assert run() == "42 loaded"
    assert run(NUMBA_CPU_NAME="generic") == "42 loaded"
    assert len(list(Path("cache").rglob("ready"))) == 2


@pytest.mark.parametrize(("work", "how"), [("LOADING_WORK", "interpreted"), ("COMPILING_WORK", "compiled")])
def test_work_goes_on_where_the_cache_is_out_of_reach(work, how):
    # Like a folder that may not be entered, and unlike a missing one, this makes `Path.exists` raise.
    assert run(work, TREELAB_CACHE="x" * 300) == f"42 {how}"


@pytest.mark.parametrize("is_shown", [False, True])
def test_anyone_who_waits_for_the_compiler_is_told_why(is_shown, monkeypatch, caplog):
    watcher = Monitor(is_shown)
    statuses = []

    def is_warming():
        statuses.append(watcher.status)
        return len(statuses) < 3

    monkeypatch.setattr(cache, "is_warming", is_warming)
    with watcher.watching():
        cache.wait_until_warm()
    assert statuses[-1].startswith("Compiling the engine") and statuses[-1].endswith(" s")
    assert ("Compiling the engine" in caplog.text) != is_shown
