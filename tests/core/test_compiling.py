import os
import subprocess
import sys
from pathlib import Path

from making import DIABETES, TITANIC, experiment_of, model_of, written
from treelab.core.analysis.gains import GainTable
from treelab.core.base import jit
from treelab.core.base.jit import cache
from treelab.core.growing.grower import bare_root
from treelab.core.workbench.session import Session
from treelab.core.workbench.sizes import Sizes

LOADED = """
from treelab.core import warm_up
from treelab.core.base import jit
warm_up.exercise()
assert not any(kernel.stats.cache_misses for kernel in jit._compiled.values())
print(*(function.__name__ for function in jit._compiled))
"""


def test_the_cache_holds_every_kernel_that_is_ever_called(compiled):
    """Otherwise some feature would stall for seconds, in the process that draws the screen."""
    warmed = subprocess.run([sys.executable, "-c", LOADED], capture_output=True, text=True, check=True).stdout.split()
    cases = [
        (TITANIC, {"algorithm": "c45"}),
        (TITANIC, {"missing": "surrogate"}),
        (TITANIC, {"splitter": "random", "prune": "reduced-error"}),
        (DIABETES, {"criterion": "absolute_error"}),
    ]
    for path, values in cases:
        session = Session(experiment_of(path, test_size=0.2, **values))
        for act in (lambda s: s.split_on(2), Session.run, Session.back, Session.prune, Session.grow):
            act(session)
            session.view()
        Sizes.of(session.timeline.training_set, session.timeline.tree)
    model_of(TITANIC, forest=2)
    assert {function.__name__: len(kernel.signatures) for function, kernel in jit._compiled.items()} == dict.fromkeys(
        warmed, 1
    )


def test_the_cache_is_outside_the_install():
    assert not cache.folder().is_relative_to(Path(jit.__file__).parents[2])


def test_small_work_goes_on_where_no_cache_can_be_written():
    blocked = {"TREELAB_CACHE": str(written("a file, not a folder", "cache")), "TREELAB_COMPILE": ""}
    command = [sys.executable, "-m", "treelab.tui.cli", "fit", str(TITANIC)]
    assert b"20 leaves" in subprocess.run(command, env=os.environ | blocked, capture_output=True, check=True).stdout


def test_a_gain_table_counts_as_work_for_the_kernels_though_its_tree_could_grow_by_levels(monkeypatch):
    training_set = experiment_of(TITANIC).training_set
    expected = []
    monkeypatch.setattr(jit, "expect", lambda work: expected.append(work))
    GainTable.at(training_set, bare_root(training_set), 0)
    assert max(expected) > training_set.data.ranks.size
