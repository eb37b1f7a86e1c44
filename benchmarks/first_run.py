"""A new user's first runs, with no compiled kernels; and work that is larger than it looks."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from processes import SCRIPT, TREELAB, run
from screen import launched
from tables import as_frame, generated
from timing import Setup, report, seconds, timed, within
from treelab.core.base.jit.cache import WARMING_PROGRAM

# A depth that no tree here reaches, for the script.
ANY_DEPTH = 1000
COMPILING_SECONDS = 20


@contextmanager
def _empty_cache() -> Iterator[Path]:
    """The compiler that a run leaves behind is ended, so that it does not slow the next."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if WARMING_PROGRAM in process.cmdline() and process.environ().get("TREELAB_CACHE") == folder:
                    process.kill()
                    process.wait()


def _best_when_cold(work: Callable[[Path], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        with _empty_cache() as cache:
            start = time.perf_counter()
            work(cache)
            times.append(time.perf_counter() - start)
    return min(times)


def _fit(path: Path, cache: Path) -> None:
    run(*TREELAB, "fit", path, TREELAB_CACHE=cache)


def _run_to_the_end(path: Path, cache: Path) -> None:
    with launched([path], cache) as terminal:
        terminal.wait_for("Gains at")
        terminal.press("r")
        terminal.wait_for("finished")


def _compile(cache: Path) -> None:
    code = "from treelab.core.base.jit import cache; cache.wait_until_warm()"
    run(sys.executable, "-c", code, TREELAB_CACHE=cache)


def first_fits(setup: Setup) -> None:
    rows = setup.rows(10_000)
    path = setup.scratch / "first.csv"
    as_frame(generated(setup.seed, rows)).round(4).to_csv(path, index=False)
    tables = {f"{rows:,} × 20": (path, "target", ANY_DEPTH)}
    if setup.real:
        tables["telco_churn"] = (setup.real / "telco_churn.csv", "Churn", ANY_DEPTH, "customerID", "TotalCharges")
    for name, arguments in tables.items():
        script = timed(partial(run, sys.executable, "-c", SCRIPT, *arguments))[0]
        within(f"First default fit, {name}", _best_when_cold(partial(_fit, arguments[0])), "a script", script, 3)
        if os.name == "posix":
            ours = _best_when_cold(partial(_run_to_the_end, arguments[0]))
            within("The same, from launch to the end of `r`", ours, "a script", script, 3)
    compiling = _best_when_cold(_compile, 1)
    target = f"≤ {seconds(COMPILING_SECONDS)}"
    report("Compiling everything", seconds(compiling), "", "", target, compiling <= COMPILING_SECONDS)


def larger_than_they_look(setup: Setup) -> None:
    """Whole processes on a full cache, as treelab chooses and with the kernels loaded from the start."""
    chain = pd.DataFrame({"x": np.arange(3000), "target": np.arange(3000) % 2})
    blank = as_frame(generated(setup.seed, 600, 8))
    blank.iloc[:, :-1] = blank.iloc[:, :-1].mask(np.random.default_rng(setup.seed).random((600, 8)) < 0.3)
    cases = {
        "A tree 3,000 deep": (chain, "--prune", "none"),
        "CLS on 600 rows with many blanks": (blank, "--algorithm", "cls"),
    }
    for name, (frame, *options) in cases.items():
        frame.to_csv(setup.scratch / "deep.csv", index=False)
        fit = partial(run, *TREELAB, "fit", setup.scratch / "deep.csv", *options)
        within(name, timed(fit)[0], "always compiled", timed(partial(fit, TREELAB_COMPILE="always"))[0], 2)
