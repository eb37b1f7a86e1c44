"""Ten times the rows, columns, categories or nodes: how many times the time, and the memory?"""

import tracemalloc
import warnings
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from tables import generated
from timing import Setup, report, seconds, timed
from treelab.core import TreeClassifier, TreeRegressor, load
from treelab.core.export import FORMATS

Scratch = Callable[[], object]
# A deeper tree and a fuller cache add a little to the tenfold. A square would give 100.
ABOUT_TEN = 13


def _peak(work: Scratch) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _compare(name: str, size: int, prepare: Callable[[int], Scratch]) -> None:
    (small, small_peak), (large, large_peak) = (
        (timed(work)[0], _peak(work)) for work in map(prepare, (size // 10, size))
    )
    ratios = large / small, large_peak / small_peak
    report(
        name.format(f"{size:,}"),
        seconds(large),
        f"a tenth {seconds(small)}",
        "time {:.1f}x, memory {:.1f}x".format(*ratios),
        f"≤ {ABOUT_TEN}x",
        max(ratios) <= ABOUT_TEN,
    )


def tenfold(setup: Setup) -> None:
    def fitting(rows: int, columns: int = 20, kind: str = "two classes", **settings: Any) -> Scratch:
        task = generated(setup.seed, rows, columns, kind)
        return partial((TreeRegressor if task.regression else TreeClassifier)(**settings).fit, task.X, task.y)

    def categories(count: int) -> Scratch:
        random = np.random.default_rng(setup.seed)
        codes = random.integers(count, size=10 * count)
        X, y = pd.DataFrame({"x": pd.Categorical(codes)}), random.random(len(codes)) < random.random(count)[codes]
        return partial(TreeClassifier(max_depth=6, features=["x"]).fit, X, y)

    @cache
    def fitted(rows: int) -> Any:
        return fitting(rows, 8, prune="none")()

    def exporting(name: str, rows: int) -> Scratch:
        return partial(fitted(rows).export, setup.scratch / "export", name)

    def saving(rows: int) -> Scratch:
        model, path = fitted(rows), setup.scratch / "model.treelab"
        return lambda: (model.save(path), load(path))

    warnings.filterwarnings("ignore", "To fit a page")
    rows = setup.rows(200_000)
    _compare("{} rows × 20, depth 10", setup.rows(10_000_000), partial(fitting, max_depth=10))
    _compare("2,000 rows × {} columns", setup.rows(10_000), lambda columns: fitting(2000, columns, max_depth=6))
    _compare("{} categories", setup.rows(100_000), categories)
    _compare(
        "`absolute_error`, {} rows", rows, partial(fitting, kind="regression", criterion="absolute_error", max_depth=8)
    )
    _compare("Surrogates, {} rows", rows, partial(fitting, kind="blanks", missing="surrogate", max_depth=8))
    _compare("Cost-complexity pruning, {} rows", setup.rows(100_000), fitting)
    _compare("Reduced-error pruning, {} rows", rows, partial(fitting, prune="reduced-error"))
    _compare("C4.5 with its pruning, {} rows", rows, partial(fitting, algorithm="c45"))
    _compare("Saving and loading the unpruned tree of {} rows", rows, saving)
    for form in FORMATS.values():
        if not form.needs_rows:
            _compare(f"Its `{form.name}` export", rows, partial(exporting, form.name))
