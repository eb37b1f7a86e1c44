import os

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["servers", "engines"]

settings.register_profile(
    "quick",
    max_examples=int(os.environ.get("EXAMPLES", 60)),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

# Kernels run interpreted, which also checks every index. Tests that ask for `compiled` share one cache.
os.environ["TREELAB_COMPILE"] = "never"


@pytest.fixture
def compiled(monkeypatch):
    from treelab.core.base.jit import cache

    cache.wait_until_warm()
    monkeypatch.setenv("TREELAB_COMPILE", "always")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
