import pytest
from driving import drop_leftover_work
from textual.notifications import Notification


@pytest.fixture(autouse=True)
def no_work_from_earlier_tests():
    drop_leftover_work()


@pytest.fixture(autouse=True)
def notices_stay(monkeypatch):
    """A slow machine may take longer to reach a notice than the few seconds for which it is shown."""
    monkeypatch.setattr(Notification, "has_expired", False)
