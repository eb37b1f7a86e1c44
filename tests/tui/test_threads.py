"""Work that grows with the rows stays off the UI thread, and what is stale by its end is not drawn."""

import asyncio
import threading

import pytest
from driving import PATIENCE, workbench
from making import DIABETES, TITANIC
from textual import events
from treelab.core.analysis.profile import Cuts, Mix
from treelab.core.analysis.split_counts import NodeRows
from treelab.core.workbench.sizes import Sizes
from treelab.core.workbench.view import View
from treelab.core.workbench.what_if import WhatIf
from treelab.tui.screens import scores
from treelab.tui.widgets import details
from treelab.tui.widgets.rows import RowsPanel


@pytest.mark.parametrize(
    ("path", "keys", "owner", "name"),
    [
        (DIABETES, "n", details, "working"),
        (DIABETES, "2", Cuts, "of"),
        (TITANIC, "2", Mix, "of"),
        (TITANIC, "3", View, "table_rows"),
        (DIABETES, "m right", Cuts, "split"),
        (DIABETES, "m right", NodeRows, "divide"),
        (TITANIC, "m space", Mix, "of"),
        (TITANIC, "z right", Sizes, "tree"),
        (DIABETES, "w right", WhatIf, "nudged"),
        (DIABETES, "v", scores, "score_grids"),
        (DIABETES, "i", NodeRows, "divide"),
        (TITANIC, "3 tab tab slash 7 enter", RowsPanel, "label"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_rows_are_read_on_another_thread(monkeypatch, path, keys, owner, name):
    threads, original = set(), getattr(owner, name)

    def watched(*args):
        threads.add(threading.current_thread())
        return original(*args)

    async with workbench(path, max_depth=2) as screen:
        monkeypatch.setattr(owner, name, watched)
        await screen.press(keys)
    assert threads
    assert threading.current_thread() not in threads


async def test_a_slow_tab_neither_blocks_the_keys_nor_draws_once_it_is_stale(monkeypatch):
    started, release = threading.Event(), threading.Event()
    prepare, drawn = details.CurveTab.prepare, []

    def slow(tab, focus):
        started.set()
        release.wait(PATIENCE)
        return prepare(tab, focus)

    monkeypatch.setattr(details.CurveTab, "prepare", slow)
    monkeypatch.setattr(details.CurveTab, "draw", lambda tab, focus, content: drawn.append(focus.feature))
    async with workbench(TITANIC) as screen:
        await screen.pilot.press("2")
        await asyncio.to_thread(started.wait, PATIENCE)
        await screen.pilot.press("tab", "down")
        release.set()
        await screen.settle()
        assert drawn == [screen.app.main.gains.feature]


async def test_a_burst_of_keys_in_the_editor_moves_the_cut_as_slow_keys_do():
    async with workbench(DIABETES) as screen:
        await screen.press("m right right right enter")
        slowly = screen.tree.root.split
        await screen.press("u m")
        for key in ("right", "right", "right", "enter"):
            screen.app.post_message(events.Key(key, None))
        await screen.settle()
        assert screen.tree.root.split == slowly != screen.app.main.view.table.split(slowly.feature)


async def test_the_editor_closes_on_a_feature_with_one_value():
    async with workbench(TITANIC) as screen:
        await screen.press("n down tab")
        await screen.find("Sex")
        assert "Gains at Sex = female" in await screen.press("m")
        assert "nothing to move" in screen.notices
