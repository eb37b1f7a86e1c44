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
# How far two exact trees' held-out accuracy or R² may differ. They break ties differently.
ALIKE = 0.02


def _score(task: Task, predict: peers.Predict) -> float:
    said = np.asarray(predict(task.X))
    return float(1 - np.mean((said - task.y) ** 2) / np.var(task.y) if task.regression else np.mean(said == task.y))


def _race(name: str, whole: Task, depth: int | None, target: float, criterion: str | None = None) -> float:
    task, held = whole.split(HELD)
    ours, predict = timed(partial(peers.treelab, task, depth, criterion))
    score, times = _score(held, predict), {}
    for peer, fit in peers.exact_peers(task, criterion).items():
        times[peer], predict = timed(partial(fit, task, depth, criterion))
        if abs((theirs := _score(held, predict)) - score) > ALIKE:
            print(f"| {name} | scores {score:.3f} | {peer} scores {theirs:.3f} | | alike | **no** |")
    best, *others = sorted(times, key=times.__getitem__)
    faster(
        name, ours, best, times[best], target, f" ({', '.join(f'{peer} {seconds(times[peer])}' for peer in others)})"
    )
    return ours


def two_classes(setup: Setup) -> None:
    for rows in map(setup.rows, (200_000, 1_000_000)):
        whole = generated(setup.seed, rows + HELD)
        ours = _race(f"Two classes, {rows:,} × 20, depth 10", whole, 10, 3)
        binned = timed(partial(peers.lightgbm_binned, whole.split(HELD)[0], 10, None))[0]
        faster("The same, beside an approximate tree", ours, "LightGBM", binned, 1)
        _race(f"Two classes, {rows:,} × 20, unlimited", whole, None, 3)


def variants(setup: Setup) -> None:
    rows = setup.rows(200_000)
    for kind in ("regression", "ten classes", "weights", "blanks", "few values"):
        _race(f"{kind.capitalize()}, {rows:,} × 20, depth 10", generated(setup.seed, rows + HELD, kind=kind), 10, 2)
    _race(f"Entropy, {rows:,} × 20, depth 10", generated(setup.seed, rows + HELD), 10, 2, "entropy")
    _race(f"Regression, {rows:,} × 20, unlimited", generated(setup.seed, rows + HELD, kind="regression"), None, 2)
    _race(f"Wide, {rows // 20:,} × 1,000, depth 10", generated(setup.seed, rows // 20 + HELD, 1000), 10, 2)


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
        ours = timed(partial(ForestClassifier().fit, task.X, task.y))[0]
        theirs = timed(partial(RandomForestClassifier(n_jobs=-1).fit, task.X, task.y))[0]
        faster(f"Forest of 100 trees, {rows:,} × 20", ours, "scikit-learn", theirs, 2)
    one = timed(partial(peers.treelab, task, None, None))[0]
    within(
        f"Pruning by 10 folds, {rows:,} × 20",
        timed(partial(TreeClassifier().fit, task.X, task.y))[0],
        "one fit",
        one,
        10,
    )


def predicting(setup: Setup) -> None:
    task = generated(setup.seed, setup.rows(1_000_000))
    train = task.split(len(task.y) * 9 // 10)[0]
    for depth in (10, None):
        ours, theirs = (
            timed(partial(fit(train, depth, None), task.X))[0] for fit in (peers.treelab, peers.scikit_learn)
        )
        faster(f"`predict`, {len(task.y):,} rows, depth {depth or 'unlimited'}", ours, "scikit-learn", theirs, 1)
