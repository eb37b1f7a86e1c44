import pytest
from making import WEATHER, experiment_of
from treelab.core import TreelabError
from treelab.core.workbench.replay import with_choices


def test_an_unknown_event_is_refused():
    with pytest.raises(TreelabError, match="maybe"):
        experiment_of(WEATHER, event="maybe")
    with pytest.raises(TreelabError, match="maybe"):
        with_choices(experiment_of(WEATHER), {"event": "maybe"})


def test_another_target_drops_the_event():
    experiment, _ = with_choices(experiment_of(WEATHER, event="yes"), {"target": "outlook"})
    assert experiment.choices.settings.event is None
