"""The gain table's column of wins, which fills in while bootstrap resamples are drawn."""

from collections.abc import Iterator

from ...core.analysis.gains import GainTable
from ...core.base.arrays import Floats
from ...core.workbench.stability import RESAMPLES, win_shares
from ..runner import Runner
from ..styled_text import plain
from ..widgets.gains import GainsPanel


class Resampler:
    def __init__(self, runner: Runner, gains: GainsPanel) -> None:
        self._runner = runner
        self._gains = gains
        self._table: GainTable | None = None

    def follow(self, table: GainTable | None, hint: str) -> None:
        """Resample this table's rows, or none. The hint stands under the gains until there are wins to explain."""
        if table is None or table is not self._table:
            self._table = table
            self._runner.cancel()
            self._gains.show_win_shares(None)
            self._gains.border_subtitle = plain(hint)
            if table:
                self._next_batch(win_shares(table.rows))

    def _next_batch(self, batches: Iterator[tuple[int, Floats]]) -> None:
        def show(batch: tuple[int, Floats] | None) -> None:
            if batch is None:
                return
            done, shares = batch
            count = f"{done}…" if done < RESAMPLES else str(done)
            self._gains.show_win_shares(shares)
            self._gains.border_subtitle = plain(f"wins: share of {count} bootstrap resamples")
            self._next_batch(batches)

        self._runner.submit(lambda: next(batches, None), show)
