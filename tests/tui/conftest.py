import pytest
from driving import drop_leftover_work


@pytest.fixture(autouse=True)
def no_work_from_earlier_tests():
    drop_leftover_work()
