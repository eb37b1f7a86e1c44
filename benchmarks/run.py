"""Times treelab beside its peers, and prints a Markdown table.

python benchmarks/run.py [SECTION ...] [--seed N] [--scale F] [--real FOLDER]
"""

import argparse
import os
import platform
import tempfile
from pathlib import Path

import first_run
import fitting
import processes
import scaling
import screen
import small
from timing import Setup
from treelab.core import warm_up
from treelab.core.base import jit

SECTIONS = {
    "first-run": first_run.first_fits,
    "deep": first_run.larger_than_they_look,
    "two-classes": fitting.two_classes,
    "variants": fitting.variants,
    "wide": fitting.wide,
    "small": small.small_work,
    "pruning": fitting.pruning,
    "real": fitting.real_tables,
    "ensembles": fitting.ensembles,
    "predict": fitting.predicting,
    "read": processes.reading,
    "process": processes.whole_process,
    "memory": processes.memory,
    "screen": screen.workbench,
    "stopping": screen.stopping,
    "scaling": scaling.tenfold,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"some of: {', '.join(SECTIONS)}")
    parser.add_argument("--seed", type=int, default=1, help="another seed gives other tables")
    parser.add_argument("--scale", type=float, default=1, help="multiplies each generated table's rows")
    parser.add_argument("--real", type=Path, help="a folder with the public tables that docs/performance.md names")
    options = parser.parse_args()
    jit.preload(warm_up.exercise)
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}, seed {options.seed}\n")
    print("| Work | treelab | Beside | Ratio | Target | Met |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.sections or SECTIONS:
            SECTIONS[name](Setup(options.seed, options.scale, options.real, Path(scratch)))


if __name__ == "__main__":
    main()
