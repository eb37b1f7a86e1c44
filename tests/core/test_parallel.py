import threading

import pytest
from treelab.core.base.parallel import map_threads, map_trees, spread, threads
from treelab.core.base.progress import Cancelled, Monitor


@pytest.mark.parametrize("count", [1, 2, 5])
def test_every_task_that_arises_is_done_once(count):
    done = []

    def work(node):
        done.append(node)
        return [2 * node, 2 * node + 1] if node < 64 else []

    spread(work, [1], count)
    assert sorted(done) == list(range(1, 128))


@pytest.mark.parametrize("in_the_caller", [True, False])
def test_an_error_on_any_thread_reaches_the_caller(in_the_caller):
    caller = threading.current_thread()
    both_at_work = threading.Barrier(2, timeout=30)

    def work(_):
        both_at_work.wait()
        if (threading.current_thread() is caller) == in_the_caller:
            raise ValueError("this one")

    with pytest.raises(ValueError, match="this one"):
        map_threads(work, range(2), 2)


def test_cancelling_stops_every_thread():
    watcher = Monitor()
    begun = []

    def work(item):
        begun.append(item)
        watcher.cancelled = True

    with watcher.watching(), pytest.raises(Cancelled):
        map_trees("Growing", work, range(100), 2)
    assert len(begun) <= 2


def test_a_task_starts_no_threads_of_its_own():
    assert map_trees("Growing", lambda _: threads(4), range(4), 2) == [1] * 4
    assert threads(4) == 4
