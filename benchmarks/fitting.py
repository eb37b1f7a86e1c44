"""Fitting and predicting in Python, beside the peers."""

import re
import shutil
import subprocess
from functools import partial

import numpy as np
import peers
from sklearn.ensemble import RandomForestClassifier
from tables import REAL, Task, generated, real
from timing import Setup, faster, seconds, timed, within
from treelab.core import ForestClassifier, TreeClassifier

HELD = 20_000
HELD_IF_WIDE = 2_000
# How far two exact trees' held-out accuracy or R² may differ. They break ties differently.
ALIKE = 0.02


def _score(task: Task, predict: peers.Predict) -> float:
    said = np.asarray(predict(task.X))
    return float(1 - np.mean((said - task.y) ** 2) / np.var(task.y) if task.regression else np.mean(said == task.y))


def _race(
    name: str,
    whole: Task,
    depth: int | None,
    target: float,
    criterion: str | None = None,
    *,
    held_rows: int = HELD,
    alike: float = ALIKE,
) -> float:
    task, held = whole.split(held_rows)
    ours, predict = timed(partial(peers.treelab, task, depth, criterion))
    score, times = _score(held, predict), {}
    for peer, fit in peers.exact_peers(task, criterion).items():
        times[peer], predict = timed(partial(fit, task, depth, criterion))
        if abs((theirs := _score(held, predict)) - score) > alike:
            print(f"| {name} | scores {score:.3f} | {peer} scores {theirs:.3f} | | alike | **no** |")
    best, *others = sorted(times, key=times.__getitem__)
    faster(
        name, ours, best, times[best], target, f" ({', '.join(f'{peer} {seconds(times[peer])}' for peer in others)})"
    )
    return ours


def two_classes(setup: Setup) -> None:
    for rows in map(setup.rows, (200_000, 1_000_000)):
        whole = generated(setup.seed, rows + HELD)
        ours = _race(f"Two classes, {rows:,} × 20, depth 10", whole, 10, 6)
        binned = timed(partial(peers.lightgbm_binned, whole.split(HELD)[0], 10, None))[0]
        faster("The same, beside an approximate tree", ours, "LightGBM", binned, 2)
        _race(f"Two classes, {rows:,} × 20, unlimited", whole, None, 6)


def variants(setup: Setup) -> None:
    rows = setup.rows(200_000)
    for kind in ("regression", "weights", "blanks", "few values"):
        _race(f"{kind.capitalize()}, {rows:,} × 20, depth 10", generated(setup.seed, rows + HELD, kind=kind), 10, 4)
    _race(f"Entropy, {rows:,} × 20, depth 10", generated(setup.seed, rows + HELD), 10, 4, "entropy")
    _race(f"Regression, {rows:,} × 20, unlimited", generated(setup.seed, rows + HELD, kind="regression"), None, 4)
    _race(f"Ten classes, {rows:,} × 20, unlimited", generated(setup.seed, rows + HELD, kind="ten classes"), None, 10)


def wide(setup: Setup) -> None:
    for rows, columns in ((400, 5000), (2500, 1200), (10_000, 1000)):
        whole = generated(setup.seed, setup.rows(rows) + HELD_IF_WIDE, columns)
        # On so few rows, ties move two exact trees' scores far apart.
        _race(f"Wide, {setup.rows(rows):,} × {columns:,}, depth 10", whole, 10, 3, held_rows=HELD_IF_WIDE, alike=0.1)


def real_tables(setup: Setup) -> None:
    if setup.real is None:
        return
    for name in REAL:
        task = real(setup.real, name)
        ours = timed(partial(peers.treelab, task, None, None))[0]
        ordinal, one_hot = (timed(partial(peers.scikit_learn, task, None, None, hot))[0] for hot in (False, True))
        faster(
            f"{name}, DataFrame, unlimited",
            ours,
            "scikit-learn, one-hot",
            one_hot,
            3,
            f" (ordinal codes {seconds(ordinal)})",
        )
    if shutil.which("weka"):
        task, path = real(setup.real, "adult"), setup.scratch / "adult.csv"
        task.X.assign(target=task.y).to_csv(path, index=False, na_rep="?")
        command = ["weka", "-m", "4g", "-c", "weka.classifiers.trees.J48", "--", "-t", str(path), "-no-cv"]
        said = [subprocess.run(command, capture_output=True, text=True, check=True).stdout for _ in range(3)]
        theirs = min(float(re.findall(r"build model: ([\d.]+)", text)[0]) for text in said)
        faster(
            "C4.5 on adult",
            timed(lambda: TreeClassifier(algorithm="c45").fit(task.X, task.y))[0],
            "Weka's J48",
            theirs,
            2,
        )


def ensembles(setup: Setup) -> None:
    for rows in (setup.rows(2_000), setup.rows(50_000)):
        task = generated(setup.seed, rows)
        ours, our_forest = timed(partial(ForestClassifier().fit, task.X, task.y))
        theirs, their_forest = timed(partial(RandomForestClassifier(n_jobs=-1).fit, task.X, task.y))
        faster(f"Forest of 100 trees, {rows:,} × 20", ours, "scikit-learn", theirs, 3)
        ours, theirs = (timed(partial(forest.predict, task.X))[0] for forest in (our_forest, their_forest))
        faster("Its `predict` on those rows", ours, "scikit-learn", theirs, 2)


def pruning(setup: Setup) -> None:
    for rows in map(setup.rows, (5_000, 50_000, 500_000)):
        task = generated(setup.seed, rows)
        default = timed(partial(TreeClassifier().fit, task.X, task.y))[0]
        unpruned = timed(partial(peers.treelab, task, None, None))[0]
        within(f"The default fit with its pruning, {rows:,} × 20", default, "unpruned", unpruned, 4)


def predicting(setup: Setup) -> None:
    task = generated(setup.seed, setup.rows(1_000_000))
    train = task.split(len(task.y) * 9 // 10)[0]
    for depth in (10, None):
        ours, theirs = (
            timed(partial(fit(train, depth, None), task.X))[0] for fit in (peers.treelab, peers.scikit_learn)
        )
        faster(f"`predict`, {len(task.y):,} rows, depth {depth or 'unlimited'}", ours, "scikit-learn", theirs, 1)
