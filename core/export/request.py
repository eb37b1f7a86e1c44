"""What an export is given, and what it gives back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..base.errors import TreelabError, counted, unknown
from ..base.notes import Naming, Note, Part, Setting, in_python
from ..base.text import printable
from ..experiment.experiment import Experiment
from ..experiment.model_file.saved import Label, LabelType
from ..explain.constraints import held_legend
from ..explain.decision_legend import decision_legend
from ..explain.event_rates import asked_event
from ..explain.labels import ALL_LEVELS, OTHER_BLANKS, WEIGHTS_LEGEND, Words
from ..io.options import ReadOptions
from ..models.model import Model
from ..tree.tree import Tree

WITHHELD_NOTE = Note(
    "The values of columns that the tree does not use are left out, so their branches go by number.",
    code="values-withheld",
    overruled_by=Setting("all_values"),
)


@dataclass(frozen=True)
class Export:
    data: bytes
    notes: Sequence[Part] = ()

    @classmethod
    def of(cls, lines: Iterable[str], notes: Sequence[Part] = ()) -> "Export":
        return cls(("\n".join(lines) + "\n").encode(), notes)


class Cut(NamedTuple):
    """How deep a drawing goes."""

    depth: int
    # One note, if the tree goes deeper.
    notes: list[Note]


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
    # What the classes are to a program. None leaves it to how they are written.
    label_type: LabelType | None = None
    # How the reader's front end names a setting.
    naming: Naming = in_python
    # Whether to show the values of columns that the model never uses. They may be such as people's names.
    all_values: bool = False
    # Whether SQL and Python also give the number of the leaf, and each class's share.
    leaf: bool = False
    proba: bool = False
    # The engine that the SQL is for. None suits SQLite, DuckDB and PostgreSQL alike.
    dialect: str | None = None
    # The numbers of the leaves whose rows alone the SQL selects, or text such as '3,7'.
    segment: int | str | Iterable[int] | None = None

    def __post_init__(self) -> None:
        names = self.model.schema.names
        for name in self.renames.keys() - set(names):
            raise unknown("feature or class", name, names)
        if self.tree is not None and not 1 <= self.tree <= len(self.model.trees):
            size = counted(len(self.model.trees), "tree")
            raise TreelabError(
                "There is no ", Setting("tree", self.tree), f": the model has {size}.", code="no-such-tree"
            )
        if self.depth is not None and self.depth < 1:
            raise TreelabError(Setting("depth"), " must be 1 or more.", code="bad-depth")

    @property
    def labels(self) -> list[Label]:
        schema = self.model.schema
        label_type = self.label_type or LabelType.as_written(schema)
        return [label_type.label(name) for name in schema.classes]

    @property
    def trees(self) -> Sequence[Tree]:
        return self.model.trees if self.tree is None else [self.model.trees[self.tree - 1]]

    @property
    def single(self) -> Tree:
        """The tree, for the formats that cannot show a forest."""
        if len(self.trees) > 1:
            raise TreelabError(
                f"The model is a forest of {len(self.trees):,} trees, and this format shows one. Pick it with ",
                Setting("tree"),
                ", counting from 1.",
                code="pick-a-tree",
            )
        return self.trees[0]

    @property
    def event(self) -> int | None:
        """The class whose rate every node shows, if the model's settings ask for one."""
        return asked_event(self.model.trees[0], self.model.settings)

    def explained(self, subject: str) -> Experiment:
        """The rows behind the tree, for the formats that explain it. `subject` names the format in an error."""
        if self.experiment is None:
            raise TreelabError(
                f"{subject} needs the training rows. Name their file with ", Setting("data"), ".", code="needs-rows"
            )
        if len(self.model.trees) > 1:
            raise TreelabError(f"{subject} explains a single tree, and this model is a forest.", code="needs-one-tree")
        return self.experiment

    @cached_property
    def withheld(self) -> frozenset[int]:
        """The features whose values stay out of the export."""
        if self.all_values:
            return frozenset()
        return frozenset(range(len(self.model.schema.features))) - frozenset(self.model.used)

    def words(self, most_levels: int = ALL_LEVELS) -> Words:
        return Words(self.model.schema, self.renames, most_levels, self.naming, self.withheld)

    @property
    def heading(self) -> str:
        parts = [self.model.title]
        if len(self.trees) == 1:
            parts.append(counted(self.single.leaves, "leaf", "leaves"))
        parts.append(f"pruning: {printable(str(self.model.pruning))}")
        if self.model.edited:
            parts.append("edited by hand")
        return f"{self.words().target}: {', '.join(parts)}"

    @property
    def blanks(self) -> str:
        """Where blanks go, in a sentence or two."""
        missing = self.model.settings.resolved(self.model.schema.regression).missing
        return f"{OTHER_BLANKS[str(missing)]} An unseen category counts as a blank."

    @property
    def legend(self) -> list[str]:
        """What a reader of the tree has to know: how answers are decided, where blanks go, and what is weighted."""
        words = self.words()
        lines = [*decision_legend(words, self.model.decision), *held_legend(words, self.model), self.blanks]
        return [*lines, WEIGHTS_LEGEND] if self.single.root.is_weighted else lines

    def cut(self, most_nodes: int) -> Cut:
        """The depth that was asked for, or else the deepest that keeps to so many nodes."""
        tree = self.single
        depth = self.depth or max(1, tree.deepest_within(most_nodes))
        if depth >= tree.depth:
            return Cut(depth, [])
        text = f"The tree is {tree.depth:,} deep, and is cut at depth {depth}."
        return Cut(depth, [Note(text, code="drawing-cut", overruled_by=Setting("depth"))])
