import re
import threading

import pytest
from driving import PATIENCE, workbench
from making import CHINESE, DIABETES, TITANIC, WEATHER, as_csv, model_of, shape, written
from rich.cells import cell_len
from textual import events
from treelab.core.base.progress import checkpoint, stage
from treelab.core.workbench.session import Session
from treelab.tui.keys import KEYS
from treelab.tui.screens import main


@pytest.mark.parametrize("size", [(120, 36), (80, 24)])
async def test_stepping_through_titanic(size):
    async with workbench(TITANIC, size) as screen:
        start = screen.text
        assert re.search(r"★ Sex +\S+ female +0\.140", start)
        assert "1 − (549/891)² − (342/891)²" in start
        assert re.search(r"Sex = male +577", await screen.press("n"))
        text = await screen.press("n")
        assert re.search(r"Sex = female +314 .*Pclass ◀ step 2", text)
        assert re.search(r"★ Pclass +≤ 2\.5 +0\.099", text)
        assert await screen.press("p p") == start


async def test_run_rewind_and_prune_steps():
    async with workbench(TITANIC, algorithm="c45") as screen:
        assert "finished · 23 leaves" in await screen.press("r")
        assert shape(screen.tree) == shape(model_of(TITANIC, algorithm="c45").trees[0])
        text = await screen.press("p")
        assert re.search(r"prune \d+ of", text)
        assert "estimated errors" in text
        assert re.search(r"E\(T\) += [\d.]+ +the same, summed", text)
        assert "step 0 · 1 leaf" in await screen.press("0")


async def test_keys_pressed_in_a_burst_all_count():
    async with workbench(TITANIC) as screen:
        for burst in ("nnnp", "jjjx"):
            for key in burst:
                screen.app.post_message(events.Key(key, key))
            await screen.settle()
        assert screen.tree.leaves == 3
        assert screen.tree.by_hand[screen.tree.find((1,))]


async def test_auto_play_and_pause(monkeypatch):
    async with workbench(WEATHER, algorithm="id3") as screen:
        monkeypatch.setattr(main, "PLAY_SECONDS", PATIENCE)
        assert "Paused" in await screen.press("space space")
        monkeypatch.setattr(main, "PLAY_SECONDS", 0.05)
        await screen.press("space")
        await screen.until("finished")
        assert screen.tree.leaves == 5


async def test_the_gains_follow_the_tree_and_the_working_follows_the_gains():
    async with workbench(TITANIC) as screen:
        assert "Gains at Sex = male · 577 rows" in await screen.press("n j j")
        assert "is below Age's" in await screen.press("tab down")
        assert "gain↓" in await screen.press("s")
        assert "log₂" in screen.text


async def test_folding():
    async with workbench(TITANIC, max_depth=2) as screen:
        assert "Pclass > 2.5" not in await screen.press("r down left")
        assert "2 leaves" in screen.text
        assert "Pclass > 2.5" in await screen.press("right")
        assert "Gains at Age ≤ 6.5" in await screen.find("age ≤")


async def test_the_curve_rows_and_rule_tabs():
    async with workbench(TITANIC, max_depth=2) as screen:
        assert re.search(r"female +314 .* 74% Survived = 1", await screen.press("2"))
        assert "at each cut of Age · ◆ ≤ 6.5" in await screen.press("r end left")
        assert "Age, cuts evenly spaced →" in screen.text
        assert re.search(r"1 +0 +3 male +22", await screen.press("3"))
        assert "if Sex = male and Age ≤ 6.5 then Survived = 1" in await screen.press("4 down")
        await screen.press("y")
        assert screen.app.clipboard == "if Sex = male and Age ≤ 6.5 then Survived = 1"


async def test_regression():
    async with workbench(DIABETES, max_depth=2) as screen:
        assert re.search(r"★ ltg .* 1,728\.8", screen.text)
        assert "Σ(y − 152.133)²/|D|" in screen.text
        assert "→ 96.310" in await screen.press("r")
        assert "ΔMSE at each cut of ltg" in await screen.press("2")
        assert "all rows are split further" in await screen.press("4")


async def test_settings_and_target_redraw_at_once():
    async with workbench(TITANIC) as screen:
        assert "891 rows · ID3" in await screen.press("n a right right")
        await screen.find("max-depth")
        await screen.press("enter")
        assert "must be a whole number" in await screen.enter("-1")
        await screen.enter("2")
        assert "finished · 4 leaves" in await screen.press("escape r")
        assert "Tree for Sex" in await screen.press("t down down down enter")
        assert "Tree for Survived" in await screen.press("u")
        assert "Tree for Sex" in await screen.press("U")


async def test_the_data_panel():
    async with workbench(TITANIC, algorithm="id3") as screen:
        assert re.search(r"PassengerId +identifier", screen.text)
        assert re.search(r"Age +177 blank", screen.text)
        assert re.search(r"★ Name +891 bran", await screen.press("shift+tab down down down enter"))
        assert re.search(r"Pclass +3 branches", await screen.press("up number_sign"))


async def test_the_data_screen_shows_guesses_and_overrules_them():
    async with workbench(written("x,y\n1,a\nNA,b\n3,a\n4,b\n"), (80, 24)) as screen:
        assert "'NA' read as blank in 1 cell" in await screen.press("d")
        await screen.press("r")
        await screen.find("not-na")
        await screen.press("enter")
        await screen.enter("NA")
        assert re.search(r"x +4 categories", await screen.press("escape"))


async def test_the_users_text_stays_text():
    rows = [("w[kg]", "[/]", "y"), *[(1, "[red]u\x1b[2J", "[b]a"), (5, ":smile:", "b")] * 3]
    async with workbench(written(as_csv(rows), "[b]old.csv"), encoding="utf-8") as screen:
        text = await screen.press("n")
        assert all(words in text for words in ("w[kg]", "[/]", "[b]a", "[b]old.csv"))
        text = await screen.press("d")
        assert ":smile:" in text
        assert "[red]u␛[2J" in text


async def test_chinese_headers_line_up():
    async with workbench(written(CHINESE), algorithm="id3") as screen:
        lines = (await screen.press("n")).splitlines()
        assert {cell_len(line) for line in lines} == {120}
        assert len({cell_len(line.partition("→")[0]) for line in lines if "根蒂 =" in line and "→" in line}) == 1


async def test_without_colour_every_meaning_still_has_a_mark(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with workbench(TITANIC) as screen:
        text = await screen.press("n T")
        assert all(mark in text for mark in ("▌", "★", "◀ step 1", "▒ 0", "█ 1"))
        assert not screen.app.current_theme.dark


async def test_help_lists_every_key_and_the_palette_runs_them():
    async with workbench(WEATHER, (160, 60)) as screen:
        text = await screen.press("question_mark")
        assert all(key.about in text for key in KEYS)
        await screen.press("escape ctrl+p r u n space t o")
        assert "finished" in await screen.press("enter")


async def test_the_mouse():
    async with workbench(TITANIC) as screen:
        await screen.pilot.click("KeyBar", (2, 0))
        await screen.settle()
        await screen.pilot.click("#tree", (12, 4))
        await screen.settle()
        assert "Gains at Sex = male" in screen.text
        heading = next(line for line in screen.text.splitlines() if "feature" in line)
        await screen.pilot.click("#gains", (heading.index("ratio") + 1, 1))
        await screen.settle()
        assert "ratio↓" in screen.text


async def test_long_work_shows_progress_and_stops_on_escape(monkeypatch):
    def endless(session):
        with stage("Growing"):
            while not threading.Event().wait(0.01):
                checkpoint()

    monkeypatch.setattr(Session, "run", endless)
    async with workbench(WEATHER) as screen:
        await screen.pilot.press("r")
        await screen.until("Growing · esc stops")
        assert "Stopped." in await screen.press("escape")
        assert "step 1" in await screen.press("n")
