"""The gain tables that the sections of one document share."""

from making import experiment_of
from treelab.core.analysis.gain_tables import GainTables
from treelab.core.models.model import fit

TABLE = "a,b,y\n" + "1,1,p\n2,5,p\n3,2,q\n4,6,p\n5,3,q\n6,4,q\n7,7,p\n8,8,q\n" * 2


def test_a_table_is_shared_only_by_nodes_that_the_same_splits_lead_to():
    experiments = [
        experiment_of(TABLE, target="y", prune="none", **values)
        for values in ({}, {"max_depth": 1}, {"min_samples_leaf": 8})
    ]
    whole, stump, other = (fit(experiment.training_set).trees[0] for experiment in experiments)
    tables = GainTables(experiments[0].training_set)

    def first_childs_table(tree):
        child = tree.root.children[0]
        return tables.of(child, tables.samples(tree, [child])[child.id])

    assert first_childs_table(stump) is first_childs_table(whole)
    assert other.root.split != whole.root.split
    assert first_childs_table(other).size == 8 != first_childs_table(whole).size
