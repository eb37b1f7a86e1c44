import pytest
from making import DIABETES, experiment_of
from treelab.core.analysis.gains import GainTable
from treelab.core.base.progress import Cancelled, Monitor
from treelab.core.growing.grower import bare_root
from treelab.core.models.model import fit
from treelab.core.splitting import median_cuts


@pytest.mark.parametrize("work", [fit, lambda rows: GainTable.at(rows, bare_root(rows), 0)])
def test_a_search_stops_inside_one_feature_of_one_node(work, monkeypatch):
    training_set = experiment_of(DIABETES, criterion="absolute_error", features=("bmi", "bp")).training_set
    watcher = Monitor()
    cuts_tried = []

    def cancel_at_the_third_cut(*arguments):
        cuts_tried.append(arguments)
        watcher.cancelled = len(cuts_tried) >= 3
        return 1.0

    monkeypatch.setattr(median_cuts, "_error_after", cancel_at_the_third_cut)
    with watcher.watching(), pytest.raises(Cancelled):
        work(training_set)
    assert len(cuts_tried) == 3
