"""Thousands of seeded random keys and resizes raise nothing. KEYS and SEED in the environment make a longer run."""

import asyncio
import os
import random

import pytest
from driving import workbench
from making import CHINESE, WEATHER, mixed, written
from textual import events
from treelab.tui.keys import KEYS

# Opening, editing the table and quitting have tests of their own, and would end the run.
OWN = [key.keys.split(",")[0] for key in KEYS if key.action not in ("app.quit", "app.open", "app.edit_table")]
MOVES = ["up", "down", "left", "right", "enter", "tab", "escape"] * 5 + ["n"] * 6
MORE = ["shift+tab", "home", "end", "pagedown", "number_sign", "equals_sign", "slash", "backspace", "5", "full_stop"]
SIZES = [(120, 36), (80, 24), (200, 60), (100, 29), (40, 12), (12, 5)]


def generated(classes):
    X, y = mixed(0, 30, classes, blanks=0.2)
    return X.assign(day=[f"2021-03-{1 + n % 9:02}" for n in range(30)], empty=None, y=y).to_csv(index=False)


TABLES = {
    "weather": (WEATHER.read_text("utf-8"), {"algorithm": "id3"}),
    "chinese": (CHINESE, {"algorithm": "c45"}),
    "classes": (generated(3), {"missing": "surrogate", "test_size": 0.2}),
    "regression": (generated(0), {}),
    "tiny": ("x,y\ninf,a\n1,b\n", {}),
}


@pytest.mark.parametrize("name", TABLES)
async def test_random_keys(name):
    text, values = TABLES[name]
    chance = random.Random(name + os.environ.get("SEED", ""))
    async with workbench(written(text), forest=3, **values) as screen:
        for _ in range(int(os.environ.get("KEYS", 500)) // 4):
            # Sent in bursts, so that keys also arrive while work is running.
            for key in chance.choices(OWN + MOVES + MORE, k=4):
                screen.app.post_message(events.Key(key, key if len(key) == 1 else None))
            if chance.random() < 0.05:
                await screen.pilot.resize_terminal(*chance.choice(SIZES))
            await (screen.settle() if chance.random() < 0.3 else asyncio.sleep(0.01))
        await screen.pilot.resize_terminal(120, 36)
        assert "Gains at" in await screen.press("escape " * 6)
        assert screen.app.return_code is None
