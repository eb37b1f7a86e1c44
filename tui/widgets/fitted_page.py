"""A page that leaves the room it does not need to its neighbours."""

from .lines import Page


class FittedPage(Page):
    """As high as its text, up to its `max-height`."""

    def set_lines(self, count: int, cursor: int | None = None) -> None:
        super().set_lines(count, cursor)
        self.styles.height = max(1, count) + self.styles.gutter.height
