"""Tables, studies and commands for the tests."""

import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from treelab.core.experiment.experiment import Experiment
from treelab.core.growing.training_set import TrainingSet
from treelab.core.models.model import fit
from treelab.core.settings.choices import Choices
from treelab.sample_data import FOLDER

TITANIC, WEATHER, PENGUINS, IRIS, DIABETES = (
    FOLDER / f"{name}.csv" for name in ("titanic", "weather", "penguins", "iris", "diabetes")
)
ROOT = Path(__file__).parents[1]
CHINESE = """色泽,根蒂,密度,好瓜
青绿,蜷缩,0.71,是
乌黑,蜷缩,0.78,是
浅白,蜷缩,0.55,是
青绿,稍蜷,0.42,是
青绿,硬挺,0.23,否
浅白,硬挺,0.26,否
浅白,稍蜷,0.64,否
乌黑,稍蜷,0.37,否
"""


def written(text, name="data.csv", encoding="utf-8"):
    path = Path(name).resolve()
    path.write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
    return path


def as_csv(rows):
    stream = io.StringIO()
    csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return stream.getvalue()


def experiment_of(source, **values):
    """`source` is a path, or a file's text."""
    return Experiment.open(source if isinstance(source, Path) else written(source), Choices().changed(values))


def model_of(source, **values):
    experiment = experiment_of(source, **values)
    return fit(TrainingSet(experiment.train, experiment.choices.settings))


def shape(tree):
    """What makes two trees the same, whatever their nodes' numbers."""
    nodes = tree.nodes
    return [
        (
            tree.path(n),
            tree.splits(n),
            int(nodes.blank[n]) * bool(nodes.children[n]),
            int(nodes.stop[n]),
            np.round(tree.answers[n], 8).tolist(),
        )
        for n in tree.walk()
    ]


def mixed(seed, rows=150, classes=2, blanks=0.1):
    """Numbers with and without ties, categories and blanks. With no classes the target is a number."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "u": random.normal(size=rows),
            "k": random.integers(0, 6, rows).astype(float),
            "c": random.choice(list("pqrst"), rows),
            "v": random.exponential(size=rows).round(1),
        }
    )
    signal = X.u + 0.4 * X.k - 1.5 * X.c.isin(["p", "s"]) + random.normal(scale=0.7, size=rows)
    y = pd.qcut(signal, classes, labels=False) if classes else signal
    return X.mask(random.random(X.shape) < blanks), y.rename("y")


def treelab(*arguments, stdin=b"", env=None):
    command = [sys.executable, "-m", "treelab.tui.cli", *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, env=os.environ | (env or {}), timeout=300)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def output_of(*arguments, **more):
    done = treelab(*arguments, **more)
    assert done.returncode == 0, done.stderr
    return done.stdout


def json_of(*arguments, **more):
    return json.loads(output_of(*arguments, "--json", **more))
