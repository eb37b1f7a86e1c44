from pathlib import Path

import joblib
import pytest
from treelab.core.base import memory, parallel
from treelab.core.base.errors import TreelabError
from treelab.core.io import size, sources

GROUPS = {
    "version 2, limited further up": {
        "own": "0::/jobs/one\n",
        "groups/jobs/one/memory.max": "max\n",
        "groups/jobs/memory.max": "1000\n",
        "groups/jobs/memory.current": "900\n",
        "groups/jobs/memory.stat": "anon 600\nactive_file 100\ninactive_file 200\n",
    },
    "version 1, mounted at the top": {
        "own": "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n",
        "groups/memory/memory.limit_in_bytes": "1000\n",
        "groups/memory/memory.usage_in_bytes": "900\n",
        "groups/memory/memory.stat": "total_inactive_file 300\n",
    },
}


@pytest.mark.parametrize("layout", GROUPS)
def test_a_file_must_fit_the_containers_memory(layout, monkeypatch):
    monkeypatch.setattr(memory, "OWN_GROUPS", Path("own"))
    monkeypatch.setattr(memory, "ALL_GROUPS", Path("groups"))
    monkeypatch.setattr(size, "ALWAYS_FITS", 10)
    table = Path("table.csv")
    table.write_bytes(b"1\n" * 100)
    assert len(sources.read_bytes(table)) == 200
    for name, text in GROUPS[layout].items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    assert memory.free_memory() == 400
    with pytest.raises(TreelabError, match="too large"):
        sources.read_bytes(table)


def test_threads_follow_the_containers_quota(monkeypatch):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 37)
    monkeypatch.setattr(parallel, "_cores", parallel._cores.__wrapped__)
    assert [parallel.threads(jobs) for jobs in (None, -2, 3)] == [37, 36, 3]
