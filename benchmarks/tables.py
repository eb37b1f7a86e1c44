"""The tables that the benchmarks run on: generated from a seed, or real ones that the user supplies."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# Each real table's target.
REAL = {"adult": "income", "diamonds": "price", "california_housing": "median_house_value"}


@dataclass(frozen=True)
class Task:
    X: pd.DataFrame | NDArray[np.float64]
    y: NDArray[np.generic]
    regression: bool = False
    weights: NDArray[np.float64] | None = None

    def split(self, held: int) -> tuple["Task", "Task"]:
        """The rows to fit, and the last few to check that the trees score alike."""
        parts = (slice(None, -held), slice(-held, None))
        first, second = (
            Task(self.X[part], self.y[part], self.regression, None if self.weights is None else self.weights[part])
            for part in parts
        )
        return first, second


def generated(seed: int, rows: int, columns: int = 20, kind: str = "two classes") -> Task:
    """Normal columns, half of which bear on the target through a noisy rule with interactions."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, columns))
    telling = random.permutation(columns)[: min(10, max(3, columns // 2))]
    first, second, third = (X[:, column] for column in telling[:3])
    signal = X[:, telling] @ random.normal(size=len(telling)) + first * second + 2 * np.sin(2 * third)
    signal += random.normal(scale=0.4 * signal.std(), size=rows)
    if kind == "blanks":
        X[random.random(X.shape) < 0.1] = np.nan
    if kind == "few values":
        X = np.round(2 * X)
    if kind == "regression":
        return Task(X, signal, regression=True)
    classes = 10 if kind == "ten classes" else 2
    y = np.searchsorted(np.quantile(signal, np.arange(1, classes) / classes), signal)
    return Task(X, y, weights=random.exponential(size=rows) if kind == "weights" else None)


def as_frame(task: Task) -> pd.DataFrame:
    return pd.DataFrame(task.X).add_prefix("x").assign(target=task.y)


def real(folder: Path, name: str) -> Task:
    frame = pd.read_csv(folder / f"{name}.csv", na_values="?").sample(frac=1, random_state=0)
    y = frame.pop(REAL[name])
    return Task(frame, y.to_numpy(), regression=y.dtype.kind in "if")
