"""What an export is given, and what it gives back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..base.errors import TreelabError, counted, unknown
from ..base.notes import Naming, in_python
from ..base.text import printable
from ..experiment.experiment import Experiment
from ..explain.labels import ALL_LEVELS, OTHER_BLANKS, Words
from ..io.options import ReadOptions
from ..models.model import Model
from ..tree.tree import Tree


@dataclass(frozen=True)
class Export:
    data: bytes
    notes: Sequence[str] = ()

    @classmethod
    def of(cls, lines: Iterable[str], notes: Sequence[str] = ()) -> "Export":
        return cls(("\n".join(lines) + "\n").encode(), notes)


@dataclass(frozen=True, eq=False)
class ExportRequest:
    model: Model
    # The table that the SQL selects from.
    table: str = "data"
    renames: Mapping[str, str] = field(default_factory=dict)
    # How deep a drawing goes.
    depth: int | None = None
    # One of a forest's trees, counted from 1.
    tree: int | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)
    experiment: Experiment | None = None
    # How the reader's front end names a setting.
    naming: Naming = in_python

    def __post_init__(self) -> None:
        names = self.model.schema.names
        for name in self.renames.keys() - set(names):
            raise unknown("feature or class", name, names)
        if self.tree is not None and not 1 <= self.tree <= len(self.model.trees):
            raise TreelabError(
                f"There is no --tree {self.tree}: the model has {counted(len(self.model.trees), 'tree')}."
            )
        if self.depth is not None and self.depth < 1:
            raise TreelabError("--depth must be 1 or more.")

    @property
    def trees(self) -> Sequence[Tree]:
        return self.model.trees if self.tree is None else [self.model.trees[self.tree - 1]]

    @property
    def single(self) -> Tree:
        if len(self.trees) > 1:
            raise TreelabError(
                f"The model is a forest of {len(self.trees):,} trees, and this format shows one. Pick it with --tree N."
            )
        return self.trees[0]

    def words(self, most_levels: int = ALL_LEVELS) -> Words:
        return Words(self.model.schema, self.renames, most_levels, self.naming)

    @property
    def heading(self) -> str:
        model = self.model
        size = counted(self.trees[0].leaves, "leaf", "leaves") + ", " if len(self.trees) == 1 else ""
        return (
            f"{self.words().target}: {model.title}, {size}pruning: {printable(str(model.pruning))}"
            + ", edited by hand" * model.edited
        )

    @property
    def blanks(self) -> str:
        missing = self.model.settings.resolved(self.model.schema.regression).missing
        return f"{OTHER_BLANKS[str(missing)]} An unseen category counts as a blank."

    def cut(self, most_nodes: int) -> tuple[int, list[str]]:
        """The depth to draw to: as asked, or the deepest that keeps to so many nodes. Also a note, if that cuts."""
        tree = self.single
        depth = self.depth or max(1, int((np.cumsum(np.bincount(tree.nodes.depth)) <= most_nodes).sum()) - 1)
        note = f"The tree is {tree.depth:,} deep, and is cut at depth {depth} (--depth overrules)."
        return depth, [note] * (depth < tree.depth)
