import pytest
from making import WEATHER, experiment_of
from treelab.core import TreelabError
from treelab.core.workbench.replay import with_choices


def test_an_unknown_event_is_refused():
    with pytest.raises(TreelabError, match="maybe"):
        experiment_of(WEATHER, event="maybe")
    with pytest.raises(TreelabError, match="maybe"):
        with_choices(experiment_of(WEATHER), {"event": "maybe"})


def test_another_target_drops_the_settings_that_name_classes():
    before = experiment_of(WEATHER, event="yes", cost="no=3", threshold=0.3, class_weight={"no": 2}, max_depth=2)
    experiment, _ = with_choices(before, {"target": "outlook"})
    assert experiment.choices.given == {"target": "outlook", "max_depth": 2}
    experiment, _ = with_choices(before, {"target": "outlook", "cost": "sunny=2"})
    assert experiment.choices.settings.cost == "sunny=2"
