"""The gain tables of many nodes, for a document that shows them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..growing.pieces import work_to_search
from ..growing.samples import samples_at
from ..growing.training_set import Sample, TrainingSet
from ..pruning.held_back import growing_rows
from ..tree.node import Node
from ..tree.split import Split
from ..tree.tree import NodePath, Tree
from .gains import GainTable

# The branches taken from the root, and the splits that they are branches of.
Way = tuple[NodePath, tuple[Split | None, ...]]


@dataclass(frozen=True, eq=False)
class GainTables:
    """A node that stands in two trees, as in a grown tree and the pruned one, is searched once."""

    training_set: TrainingSet
    _tables: dict[Way, GainTable] = field(default_factory=dict)

    def samples(self, tree: Tree, nodes: Sequence[Node]) -> dict[int, Sample]:
        """The rows of the nodes whose tables are to come. Small searches may together repay loading the kernels."""
        training_set = self.training_set
        training_set.expect(sum(work_to_search(training_set, int(node.rows)) for node in nodes))
        return samples_at(training_set, tree, [node.id for node in nodes], growing_rows(training_set))

    def of(self, node: Node, sample: Sample) -> GainTable:
        way = (node.path, tuple(above.split for above in node.lineage()[:-1]))
        if way not in self._tables:
            self._tables[way] = GainTable(self.training_set, sample, node)
        return self._tables[way]
