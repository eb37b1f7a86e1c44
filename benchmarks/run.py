"""Times treelab beside its peers, and prints a Markdown table.

python benchmarks/run.py [SECTION ...] [--seed N] [--scale F] [--real FOLDER]
"""

import argparse
import os
import platform
import tempfile
from pathlib import Path

import fitting
import processes
import scaling
import screen
from timing import Setup
from treelab.core import warm_up
from treelab.core.base import jit

SECTIONS = {
    "two-classes": fitting.two_classes,
    "variants": fitting.variants,
    "real": fitting.real_tables,
    "ensembles": fitting.ensembles,
    "predict": fitting.predicting,
    "read": processes.reading,
    "process": processes.whole_process,
    "memory": processes.memory,
    "screen": screen.workbench,
    "scaling": scaling.tenfold,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"some of: {', '.join(SECTIONS)}")
    parser.add_argument("--seed", type=int, default=1, help="another seed gives other tables")
    parser.add_argument("--scale", type=float, default=1, help="multiplies each generated table's rows")
    parser.add_argument("--real", type=Path, help="a folder with adult.csv, diamonds.csv and california_housing.csv")
    options = parser.parse_args()
    jit.preload(warm_up.exercise)
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}, seed {options.seed}\n")
    print("| Work | treelab | Beside | Ratio | Target | Met |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.sections or SECTIONS:
            SECTIONS[name](Setup(options.seed, options.scale, options.real, Path(scratch)))


if __name__ == "__main__":
    main()
