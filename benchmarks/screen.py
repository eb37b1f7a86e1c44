"""The workbench in a pseudo-terminal: from launch, or from a key, until the expected text is drawn."""

import os
import select
import signal
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from processes import TREELAB, large_csv
from timing import Setup, report, seconds, timed, within
from treelab.core.base.progress import Cancelled, Monitor
from treelab.core.experiment.experiment import Experiment
from treelab.core.growing.training_set import TrainingSet
from treelab.core.models.model import fit
from treelab.core.settings.choices import Choices
from treelab.sample_data import FOLDER

DOWN = "\x1b[B"


class Terminal:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def wait_for(self, text: str) -> None:
        seen = b""
        while text.encode() not in seen:
            if not select.select([self._descriptor], [], [], 120)[0]:
                raise TimeoutError(f"The screen never showed {text!r}")
            seen += os.read(self._descriptor, 1 << 16)

    def idle(self, quiet: float) -> None:
        while select.select([self._descriptor], [], [], quiet)[0]:
            os.read(self._descriptor, 1 << 16)

    def press(self, key: str) -> None:
        os.write(self._descriptor, key.encode())

    def time(self, key: str, text: str) -> float:
        self.idle(0.25)
        start = time.perf_counter()
        self.press(key)
        self.wait_for(text)
        return time.perf_counter() - start


@contextmanager
def launched(arguments: Sequence[object], cache: Path | None = None) -> Iterator[Terminal]:
    import pty
    import termios

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (36, 120))
    environment = os.environ | {"TERM": "xterm-256color"} | ({"TREELAB_CACHE": str(cache)} if cache else {})
    with subprocess.Popen(
        [*TREELAB, *map(str, arguments)], stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    ) as process:
        try:
            yield Terminal(ours)
        finally:
            with suppress(OSError):
                process.send_signal(signal.SIGKILL)
            os.close(ours)
            os.close(theirs)


def _launch(cache: Path) -> None:
    with launched([FOLDER / "titanic.csv"], cache) as terminal:
        terminal.wait_for("0.140")


def _keys(name: str, times: Sequence[float], target: float) -> None:
    median = statistics.median(times)
    report(name, f"{seconds(median)} (slowest {seconds(max(times))})", "", "", f"≤ {seconds(target)}", median <= target)


def workbench(setup: Setup) -> None:
    if sys.platform == "win32":
        return
    imports = timed(lambda: subprocess.run([sys.executable, "-c", "import pandas, textual.app"], check=True))[0]
    within(
        "Launch to Titanic's first gains, empty cache",
        timed(lambda: _launch(setup.scratch / "empty"))[0],
        "two imports",
        imports,
        2,
    )
    for name, path, target in (
        ("Titanic", FOLDER / "titanic.csv", 0.05),
        (f"{setup.rows(1_000_000):,} rows", large_csv(setup), 0.3),
    ):
        with launched([path]) as terminal:
            terminal.wait_for("Gains at")
            terminal.idle(2)
            _keys(f"`n` to its redraw, {name}", [terminal.time("n", f"step {step} ") for step in range(1, 13)], target)
    with launched([large_csv(setup), "--prune", "none"]) as terminal:
        terminal.wait_for("Gains at")
        terminal.time("r", "finished")
        terminal.time("p", "step ")
        _keys(
            "`p` to its redraw, in that table's unpruned tree", [terminal.time("p", "Gains at") for _ in range(12)], 0.3
        )
        _keys("`↓` to its gains, in the same tree", [terminal.time(DOWN, "Gains at") for _ in range(12)], 0.3)


def _time_to_stop(training_set: TrainingSet, after: float) -> float:
    monitor = Monitor()

    def work() -> None:
        with monitor.watching(), suppress(Cancelled):
            fit(training_set)

    thread = threading.Thread(target=work)
    thread.start()
    time.sleep(after)
    start = time.perf_counter()
    monitor.cancelled = True
    thread.join()
    return time.perf_counter() - start


def stopping(setup: Setup) -> None:
    """Esc cancels the runner's monitor. The next key waits until the work has ended."""
    choices = Choices().changed({"target": "x0", "criterion": "absolute_error", "prune": "none"})
    training_set = Experiment.open(large_csv(setup), choices).training_set
    times = [_time_to_stop(training_set, after) for after in (0.1, 0.5, 1, 2, 3)]
    _keys(f"Esc in the root of {setup.rows(1_000_000):,} rows, `absolute_error`", times, 0.3)
