import re

from driving import workbench
from making import DIABETES, WEATHER, written


async def test_a_question_is_whole_at_80_columns_and_gives_nothing_away():
    async with workbench(WEATHER, (80, 24), algorithm="id3") as screen:
        text = await screen.press("i")
        assert not re.search(r"★|0\.247|0\.940|…", text)
        assert all(words in text for words in ("no: 5, yes: 9", "What is H(D), the entropy of this node?", "esc end"))
        text = await screen.enter("0.652")
        assert "natural logarithms" in text
        assert "0.940" not in text
        assert "Right. The entropy of this node is 0.940." in await screen.enter("0.94")


async def test_a_sum_that_is_refused_stays_to_be_mended():
    async with workbench(WEATHER, algorithm="id3") as screen:
        await screen.press("i")
        assert "is not a number" in await screen.enter("(0.9+0.04")
        assert "score 1 of 1" in await screen.press("right_parenthesis enter")


async def test_it_goes_node_by_node_to_a_score_and_no_enter_edits_the_tree():
    async with workbench(WEATHER, (80, 24), algorithm="id3") as screen:
        text = await screen.press("tab i enter enter" + " ctrl+n" * 5)
        assert "4. windy" in text
        assert "Split on outlook" in await screen.enter("outlook")
        assert "At outlook =" in await screen.press("enter enter")
        assert "The tree is grown" in await screen.press("ctrl+n " * 5 + "enter " + "ctrl+n " * 5)
        assert "Score: 1 of 1" in await screen.press("enter enter enter")
        assert "★" in await screen.press("escape")
        assert len(screen.tree) == 1


async def test_regression():
    async with workbench(DIABETES) as screen:
        assert "442 rows, Σ(y − 152.133)²" in await screen.press("i")
        assert "Which of these cuts of" in await screen.enter("5,929.9")


async def test_a_tree_with_no_split_has_no_exercise():
    async with workbench(written("x,y\n1,a\n2,a\n1,b\n2,b\n"), algorithm="id3") as screen:
        assert "Gains at" in await screen.press("i")
        assert "no split to practise on" in screen.notices
