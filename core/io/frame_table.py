"""A DataFrame as the table in hand. It has no file, and its values have types that cells do not."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..base.errors import TreelabError
from ..base.notes import Setting
from ..data.columns import Field
from .cells import Sheet
from .options import ReadOptions
from .table import Table

if TYPE_CHECKING:
    import pandas as pd

# The reading options that find a table in a file. The others say what its cells mean.
LAYOUT_OPTIONS = ("sep", "encoding", "sheet", "query", "header", "skip_rows", "keep_rows")


def without_layout(options: ReadOptions) -> ReadOptions:
    return replace(options, **{name: getattr(ReadOptions(), name) for name in LAYOUT_OPTIONS})


class FrameTable(Table):
    def __init__(self, frame: "pd.DataFrame", sheet: Sheet, options: ReadOptions) -> None:
        for name in LAYOUT_OPTIONS:
            if getattr(options, name) != getattr(ReadOptions(), name):
                text = " is for reading a file, and this table is a DataFrame."
                raise TreelabError(Setting(name), text, code="not-a-file")
        super().__init__(replace(sheet, form="DataFrame"), options)
        self.frame = frame

    @property
    def name(self) -> str:
        return "frame"

    def own_spellings(self, names: tuple[str, ...]) -> tuple[str, ...] | None:
        """Some of the table's names as the frame has them, if that differs: a table's are trimmed and made distinct."""
        if len(self.sheet.names) != self.frame.shape[1]:
            return None
        own = tuple(str(self.frame.columns[self.names.exact[name]]) for name in names)
        return None if own == names else own

    def labels_of(self, target: Field) -> "pd.Series[Any] | None":
        """The frame's own value for each of the target's classes. None unless the frame holds them all."""
        place = self.names.get(target.name)
        if place is None or not target.categorical:
            return None
        codes, first_rows = np.unique(self.target_like(target).values, return_index=True)
        is_class = (codes >= 0) & (codes < len(target.levels))
        if is_class.sum() < len(target.levels):
            return None
        return self.frame.iloc[first_rows[is_class], place]
