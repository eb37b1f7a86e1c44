import asyncio
import os
import random
from pathlib import Path

from driving import workbench
from making import WEATHER, written
from textual import events
from treelab.core.settings.choices import OPTIONS
from treelab.tui.keys import TABLE_KEYS

FLIP = "E down down right right right right space"


async def paste(screen, text):
    screen.app.post_message(events.Paste(text))
    await screen.settle()
    return screen.text


async def test_the_tree_follows_a_flipped_label_and_reaches_the_main_screen():
    async with workbench(WEATHER, size=(80, 24), algorithm="id3") as screen:
        text = await screen.press(f"r {FLIP}")
        assert "The root changed: it now splits on humidity" in text
        assert "0.258 ↑ 0.152" in text
        assert "it now splits on outlook" in await screen.press("u")
        assert "weather.csv (unsaved)" in await screen.press("U escape")
        assert screen.tree.root.split.feature == 2
        assert "Unsaved table" in await screen.press("q")
        await screen.press("escape E ctrl+s enter")
        assert "(unsaved)" not in await screen.press("escape")
    assert "overcast,hot,high,false,no" in Path("weather-edited.csv").read_text("utf-8")


async def test_a_table_is_typed_from_the_start_screen_however_fast():
    async with workbench() as screen:
        await screen.find("of your own")
        assert "The table needs rows" in await screen.press("enter")
        await screen.press("right C left")
        for key in ["enter", *"size", "tab", *"buy", "tab", *"red", "tab", *"yes", "tab", *"Rc", "tab", *"no", "enter"]:
            screen.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await screen.settle()
        assert screen.app.editing.draft.csv == b"size,buy\nred,yes\nRc,no\n"
        assert "Tree for buy" in await screen.press("escape")
        assert screen.app.main.is_active


async def test_pasting_starts_a_table_or_adds_rows():
    async with workbench() as screen:
        await screen.press("escape E")
        assert "14 rows" in await paste(screen, WEATHER.read_text("utf-8").replace(",", "\t"))
        await paste(screen, "sunny,hot,high,true,no\nrainy,hot,high,true,no")
        assert "16 rows" in await screen.press("r")
        assert "Unsaved table" in await screen.press("N")


async def test_the_source_is_replaced_only_after_a_question():
    source = written(WEATHER.read_text("utf-8"))
    async with workbench(source) as screen:
        await screen.press(f"{FLIP} ctrl+s")
        assert "this table came from" in await screen.enter(source)
        assert source.read_text("utf-8") == WEATHER.read_text("utf-8")
        await screen.press("y")
        assert source.read_text("utf-8") != WEATHER.read_text("utf-8")
        assert "(unsaved)" in await screen.press("u")


async def test_edits_by_hand_are_dropped_only_after_the_question():
    async with workbench(WEATHER) as screen:
        assert "without the edits by hand" in await screen.press("tab down enter E")
        assert "Drop edits by hand?" in await screen.press("R escape")
        await screen.press("escape u escape")
        assert screen.app.main.is_active
        assert screen.tree.edited
        assert "13 rows" in await screen.press("E R escape y")
        assert screen.app.main.is_active


async def test_a_table_that_grows_no_tree_waits_in_the_editor():
    async with workbench(WEATHER) as screen:
        assert "needs a second column" in await screen.press("E C C C C escape")
        assert "Gains at all rows" in await screen.press("y")
        assert "1 column" in await screen.press("E")


async def test_a_large_table_is_refused_but_a_new_one_can_be_started():
    names = ",".join(f"x{place}" for place in range(101))
    async with workbench(written(f"{names}\n{'a,' * 100}a\n{'b,' * 100}b\n")) as screen:
        await screen.press("E")
        assert "100 columns" in screen.notices
        await screen.press("o")
        await screen.find("of your own")
        assert "The table needs rows" in await screen.press("enter")


async def test_random_keys_in_the_editor():
    chance = random.Random(os.environ.get("SEED", ""))
    keys = [key.keys.split(",")[0] for key in TABLE_KEYS] + ["up", "down", "left", "right", "tab", "escape", "E"] * 2
    async with workbench(WEATHER) as screen:
        await screen.press("E")
        for _ in range(int(os.environ.get("KEYS", 300)) // 4):
            for key in chance.choices([*keys, "1", "y"], k=4):
                screen.app.post_message(events.Key(key, key if len(key) == 1 else None))
            if chance.random() < 0.1:
                await screen.pilot.resize_terminal(*chance.choice([(120, 36), (80, 24), (12, 5)]))
            await (screen.settle() if chance.random() < 0.3 else asyncio.sleep(0.01))
        await screen.settle()
        assert screen.app.return_code is None


async def test_saving_asks_before_it_changes_the_rows_of_a_saved_tree():
    async with workbench(WEATHER) as screen:
        await screen.press(f"{FLIP} ctrl+s enter escape r ctrl+s enter")
        assert "a tree that you saved" in await screen.press("E R ctrl+s enter")
    async with workbench(Path("weather-edited.treelab")) as screen:
        assert screen.tree.root.counts == [6, 8]
        assert "has changed" not in screen.text


async def test_a_new_level_of_an_ordered_column_can_be_given_its_place():
    sizes = written("size,y\n" + "low,a\nhigh,b\n" * 3)
    async with workbench(sizes, ordinal={"size": ["low", "high"]}) as screen:
        await screen.press("E enter")
        text = " ".join((await screen.enter("mid")).split())
        assert "leaves out 'mid'" in text
        assert "[press a]" in text
        await screen.press("a")
        await screen.find(OPTIONS["ordinal"].label)
        await screen.press("enter")
        await screen.enter("size=low<mid<high")
        assert "No tree yet" not in await screen.press("escape")
