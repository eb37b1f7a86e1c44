"""Reading files, whole commands, and peak memory."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from tables import as_frame, generated
from timing import Setup, faster, report, timed, within
from treelab.core import read_table
from treelab.sample_data import FOLDER

TREELAB = [sys.executable, "-m", "treelab.tui.cli"]
SCRIPT = """
import sys, pandas as pd
from sklearn.tree import DecisionTreeClassifier, export_text
path, target, depth, *unused = sys.argv[1:]
X = pd.read_csv(path).drop(columns=unused)
y = X.pop(target)
X = pd.get_dummies(X)
tree = DecisionTreeClassifier(max_depth=int(depth)).fit(X, y)
print(export_text(tree, feature_names=list(X)), tree.score(X, y))
"""
# Linux resets the high-water mark of memory when 5 is written to clear_refs.
MEMORY = """
import json, re, sys, numpy as np
from pathlib import Path
from treelab.core import TreeClassifier
def kilobytes(name):
    return int(re.search(name + r":\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
X, y = np.load(sys.argv[1]), np.load(sys.argv[2])
TreeClassifier().fit(X[:5000], y[:5000])
Path("/proc/self/clear_refs").write_text("5")
before = kilobytes("VmRSS")
TreeClassifier(**json.loads(sys.argv[3])).fit(X, y)
print((kilobytes("VmHWM") - before) * 1024 / X.nbytes)
"""


def large_csv(setup: Setup) -> Path:
    path = setup.scratch / "large.csv"
    if not path.exists():
        import pyarrow as pa
        from pyarrow import csv

        csv.write_csv(pa.Table.from_pandas(as_frame(generated(setup.seed, setup.rows(1_000_000))).round(6)), path)
    return path


def run(*command: object, **variables: object) -> str:
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    return subprocess.run(
        [*map(str, command)], check=True, capture_output=True, encoding="utf-8", env=environment
    ).stdout


def reading(setup: Setup) -> None:
    paths = {f"Reading a CSV, {setup.rows(1_000_000):,} × 21 numbers": large_csv(setup)}
    if setup.real:
        header, *lines = (setup.real / "adult.csv").read_text("utf-8").splitlines(keepends=True)
        copies = max(1, round(setup.rows(1_000_000) / len(lines)))
        (setup.scratch / "mixed.csv").write_text(header + "".join(lines) * copies, "utf-8")
        paths[f"Reading a CSV, {copies * len(lines):,} × 15 mixed"] = setup.scratch / "mixed.csv"
        codes = np.random.default_rng(setup.seed).permutation(copies * len(lines))
        coded = (f"C-{code},{line}" for code, line in zip(codes, lines * copies, strict=True))
        (setup.scratch / "coded.csv").write_text(f"customer,{header}" + "".join(coded), "utf-8")
        paths["The same, with a column of identifiers"] = setup.scratch / "coded.csv"
    for name, path in paths.items():
        within(name, timed(partial(read_table, path))[0], "pandas", timed(partial(pd.read_csv, path))[0], 1.3)


def whole_process(setup: Setup) -> None:
    cases = {
        "Titanic": (FOLDER / "titanic.csv", "Survived", 30, "PassengerId", "Name", "Ticket", "Cabin"),
        f"{setup.rows(1_000_000):,} rows": (large_csv(setup), "target", 10),
    }
    for name, arguments in cases.items():
        ours = timed(partial(run, *TREELAB, "fit", arguments[0], "--one-hot", "--max-depth", arguments[2]))[0]
        faster(
            f"`treelab fit`, whole process, {name}",
            ours,
            "a script",
            timed(partial(run, sys.executable, "-c", SCRIPT, *arguments))[0],
            2,
        )


def memory(setup: Setup) -> None:
    if sys.platform != "linux":
        return
    import numpy as np

    task, paths = generated(setup.seed, setup.rows(1_000_000)), (setup.scratch / "X.npy", setup.scratch / "y.npy")
    np.save(paths[0], task.X)
    np.save(paths[1], task.y)
    for name, settings in {"depth 10": '{"max_depth": 10}', "unlimited": '{"prune": "none"}', "pruned": "{}"}.items():
        extra = float(run(sys.executable, "-c", MEMORY, *paths, settings))
        size = task.X.nbytes / 1e6
        report(
            f"Peak memory above the table, {len(task.y):,} × 20, {name}",
            f"{extra * size:.0f} MB",
            f"the table {size:.0f} MB",
            f"{extra:.2f} of it",
            "≤ 1.5",
            extra <= 1.5,
        )
