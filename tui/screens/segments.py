"""The leaves by the event's rate, with the held-out rows beside the training ones."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widget import Widget

from ...core.base.errors import counted
from ...core.experiment.review import Check, Review, ValueReview, review_of
from ...core.explain.drift import how_it_moved
from ...core.explain.review import ReviewText, review_text
from ...core.explain.segments import segment_rule
from ...core.explain.tables import laid_out
from ...core.export.segments import write_segments
from ...core.workbench.session import Session
from ...core.workbench.view import View
from ..naming import on_screen
from ..styled_text import hanging, plain, theme_styles, wrapped
from ..widgets.lines import Page
from .full_screen import FullScreen, titled
from .saving import Write, ask_path

MOST_SHOWN = 300
# With less room than this beside its figures, a rule goes below them.
LEAST_RULE_WIDTH = 40
RULE_INDENT = " " * 5
NOTHING_HELD_OUT = "No rows are held out, and figures on training rows flatter the tree."


@dataclass(frozen=True)
class Listing:
    """The segments, with all the text that is drawn of them."""

    review: Review | ValueReview
    text: ReviewText
    summaries: list[str]
    header: str
    figures: list[str]
    rules: list[str]

    @classmethod
    def of(cls, view: View) -> "Listing":
        model = view.timeline.model
        review = review_of(model, Check.held_out(model, view.experiment))
        text = review_text(view.words, review, most=MOST_SHOWN)
        summaries = [text.training, text.other or NOTHING_HELD_OUT]
        for drift in review.drifts or ():
            if drift.has_moved:
                name = view.words.feature(drift.feature)
                summaries.append(f"{name} {drift.verdict}, PSI {drift.psi:.3f}: {how_it_moved(view.words, drift)}.")
        header, *figures = laid_out(text.grid)
        rules = [segment_rule(view.words, leaf) for leaf in text.leaves[:MOST_SHOWN]]
        return cls(review, text, summaries, header, figures, rules)


class SegmentsScreen(FullScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("L", "close", show=False),
        Binding("e", "write", show=False),
        Binding("G", "charts", show=False),
    ]
    heading = "Segments"

    def __init__(self, view: View, write: Write, open_charts: Callable[[], object]) -> None:
        super().__init__()
        self._view = view
        self._write = write
        self._open_charts = open_charts
        self.keys = (("↑ ↓", "scroll"), ("e", "write a workbook"))
        if not view.tree.schema.regression:
            self.keys += (("G", "charts and threshold"),)
        self._page = Page()
        self._listing: Listing | None = None

    def body(self) -> Iterable[Widget]:
        yield titled(self._page, f"The tree as it stands · {on_screen(self._view.progress)}")

    def on_mount(self) -> None:
        self.wait_for("The leaves are being ranked.", lambda: Listing.of(self._view), self._show)

    def _show(self, listing: Listing) -> None:
        self._listing = listing
        self._page.show(lambda width: self._lines(listing, width))

    def _lines(self, listing: Listing, width: int) -> list[Text]:
        muted = theme_styles(self).muted
        lines = [line for summary in listing.summaries for line in wrapped(self, summary, width)]
        for caveat in listing.text.caveats:
            lines += wrapped(self, caveat, width, muted)
        lines += [Text(), *self._table_lines(listing, width)]
        if left_out := len(listing.text.leaves) - len(listing.rules):
            lines.append(plain(f"… and {counted(left_out, 'more segment')}, which the workbook has.", muted))
        return lines

    def _table_lines(self, listing: Listing, width: int) -> list[Text]:
        styles = theme_styles(self)
        beside = width - len(listing.header) >= LEAST_RULE_WIDTH
        lines = [plain(f"{listing.header}  rule" if beside else listing.header, styles.muted)]
        for figures, rule in zip(listing.figures, listing.rules, strict=True):
            if beside:
                lines += hanging(self, plain(f"{figures} "), plain(rule), width)
            else:
                lines += [plain(figures, "bold"), *hanging(self, plain(RULE_INDENT), plain(rule), width)]
        return lines

    def action_charts(self) -> None:
        if self.is_active and not self._view.tree.schema.regression:
            self.action_close()
            self._open_charts()

    def action_write(self) -> None:
        if (listing := self._listing) is None:
            return

        def write_to(path: Path) -> None:
            def act(session: Session) -> None:
                notes = write_segments(listing.review, path)
                session.tell(f"Wrote {path}", *notes)

            # The main screen writes, so that quitting waits for the file, and it says how that went.
            self.app.call_later(self.action_close)
            self._write(act)

        ask_path(self.app, "Write the segments", self._view.experiment, "-segments.xlsx", write_to)
