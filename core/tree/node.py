"""One node of a tree, for everything that words, draws or exports it."""

from collections.abc import Iterator
from typing import Final

from .branches import Branch
from .flat import FlatTree, NodePath
from .records import SHARED, Stop
from .split import Split
from .weighing import Weighing, weighing_of


class Node:
    """A read-only view of the tree's arrays. It copies nothing, so making one is cheap."""

    __slots__ = ("_parent", "_split", "id", "tree")

    def __init__(self, tree: FlatTree, number: int, parent: "Node | None" = None) -> None:
        self.tree: Final = tree
        self.id: Final = number
        # Kept once known, so that siblings share one reading of their parent's split.
        self._parent = parent
        self._split: Split | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and other.tree is self.tree and other.id == self.id

    def __hash__(self) -> int:
        return hash((self.tree, self.id))

    def __repr__(self) -> str:
        return f"Node({self.id})"

    # Its place in the tree.

    @property
    def is_root(self) -> bool:
        return self.id == 0

    @property
    def is_leaf(self) -> bool:
        return bool(self.tree.is_leaf[self.id])

    @property
    def depth(self) -> int:
        return int(self.tree.nodes.depth[self.id])

    @property
    def parent(self) -> "Node | None":
        if self._parent is None and not self.is_root:
            self._parent = Node(self.tree, int(self.tree.nodes.parent[self.id]))
        return self._parent

    @property
    def children(self) -> list["Node"]:
        """One for each branch, in the branches' order."""
        return [Node(self.tree, child, self) for child in self.tree.children(self.id)]

    @property
    def is_last_child(self) -> bool:
        parent = self.parent
        return parent is not None and self.id == self.tree.children(parent.id)[-1]

    @property
    def leaves_below(self) -> int:
        """A leaf counts itself."""
        return int(self.tree.leaves_below[self.id])

    @property
    def path(self) -> NodePath:
        return self.tree.path(self.id)

    def lineage(self) -> list["Node"]:
        """The nodes from the root down to this one."""
        line = [self]
        while (parent := line[-1].parent) is not None:
            line.append(parent)
        return line[::-1]

    def walk(self, most_depth: int | None = None) -> Iterator["Node"]:
        """This node and those below it from top to bottom, each before its children."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            if not node.is_leaf and (most_depth is None or node.depth < most_depth):
                stack.extend(reversed(node.children))

    # The way in.

    @property
    def branch(self) -> Branch | None:
        """The parent's branch that leads here. The root has none."""
        parent = self.parent
        if parent is None or (split := parent.split) is None:
            return None
        return split.branch(self.tree.branch(self.id), parent._blank, parent.has_surrogates)

    @property
    def share_of_parent(self) -> float:
        """The part of a fractional row that the parent passes here."""
        return 1.0 if self.is_root else self.tree.share(self.id)

    # The way on.

    @property
    def split(self) -> Split | None:
        """A leaf has none."""
        if self._split is None and not self.is_leaf:
            self._split = self.tree.split(self.id)
        return self._split

    @property
    def branches(self) -> list[Branch]:
        split = self.split
        return [] if split is None else split.branches(self.tree.schema, self._blank, self.has_surrogates)

    @property
    def has_surrogates(self) -> bool:
        return int(self.tree.nodes.tests[self.id]) > 1

    @property
    def surrogates(self) -> list[Split]:
        """The splits that are tried in turn on a row that the node's own cannot place."""
        return self.tree.splits(self.id)[1:] if self.has_surrogates else []

    @property
    def splits(self) -> list[Split]:
        """The node's own split, then its surrogates."""
        split = self.split
        return [] if split is None else [split, *self.surrogates]

    @property
    def default_branch(self) -> int | None:
        """The branch of a row that no split or surrogate can place. None at a leaf, or if it enters all in part."""
        return None if self.is_leaf or self._blank == SHARED else self._blank

    @property
    def blank_shares(self) -> dict[int, float]:
        """The ids of the children that such a row enters, each with the row's part there."""
        return {} if self.is_leaf else self.tree.blank_shares(self.id)

    @property
    def _blank(self) -> int:
        return int(self.tree.nodes.blank[self.id])

    @property
    def gain(self) -> float:
        """The split's gain; 0 at a leaf."""
        return float(self.tree.nodes.weighted_gain[self.id]) / (self.weight or 1)

    @property
    def stop(self) -> Stop:
        """Why the node is a leaf, or Stop.SPLIT."""
        return Stop(int(self.tree.nodes.stop[self.id]))

    @property
    def by_hand(self) -> bool:
        """Whether it was split or pruned by hand."""
        return bool(self.tree.by_hand[self.id])

    @property
    def seed(self) -> int:
        """What the random choices of the search at this node follow from."""
        return int(self.tree.nodes.seed[self.id])

    # Its training rows.

    @property
    def rows(self) -> float:
        """How many, whatever they weigh. A fractional row counts in part."""
        return float(self.tree.nodes.rows[self.id])

    @property
    def counts(self) -> list[float]:
        """Those rows in each class. Empty for regression."""
        counts: list[float] = self.tree.nodes.counts[self.id].tolist()
        return counts

    @property
    def rates(self) -> list[float]:
        """Each class's true share of those rows, or of the parent's if there are none. Empty where none is known."""
        if not self.is_weighted and not self.is_held:
            return self.shares
        if not self.counts_known:
            return []
        if self.rows <= 0 and self.parent:
            return self.parent.rates
        return [count / self.rows for count in self.counts]

    @property
    def is_weighted(self) -> bool:
        """Whether the tree's answers and impurities come from weights that differ from its counts."""
        return weighing_of(self.tree) is not Weighing.EVEN

    @property
    def counts_known(self) -> bool:
        return weighing_of(self.tree) in (Weighing.EVEN, Weighing.WEIGHTED)

    @property
    def rows_known(self) -> bool:
        """Where they are not, `rows` holds the weight."""
        return weighing_of(self.tree) is not Weighing.ROWS_UNKNOWN

    @property
    def weight(self) -> float:
        return float(self.tree.nodes.weight[self.id])

    @property
    def class_weights(self) -> list[float]:
        """That weight in each class. Empty for regression."""
        return [] if self.tree.schema.regression else self.tree.nodes.value[self.id].tolist()

    @property
    def impurity(self) -> float:
        return float(self.tree.nodes.impurity[self.id])

    @property
    def error(self) -> float:
        """The misclassified weight, or what that costs, or the summed error, were the node a leaf."""
        return float(self.tree.errors[self.id])

    # What it says. A node with no rows answers as its parent.

    @property
    def answer(self) -> list[float]:
        """Each class's share, or the one value."""
        answer: list[float] = self.tree.answers[self.id].tolist()
        return answer

    @property
    def is_held(self) -> bool:
        """Whether a monotone constraint makes its answer other than its rows'."""
        return bool(self.tree.held[self.id])

    @property
    def shares(self) -> list[float]:
        """Each class's share of the weight. Empty for regression."""
        return [] if self.tree.schema.regression else self.answer

    @property
    def prediction(self) -> float:
        """The class's code, as an int, or the value."""
        prediction: float = self.tree.predictions.item(self.id)
        return prediction

    @property
    def height(self) -> float:
        """Where a regression node's value lies between the tree's least and greatest, from 0 to 1."""
        return self.tree.height_of(self.id)
