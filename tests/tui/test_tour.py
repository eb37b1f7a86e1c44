"""The walks in docs/tour.md, key for key."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
from driving import workbench
from making import TITANIC, WEATHER, output_of, treelab


async def test_the_student_practises_and_is_told_of_a_slip():
    async with workbench(WEATHER, algorithm="id3") as screen:
        await screen.press("n p r 0 i")
        assert "Right." in await screen.enter("-9/14*log2(9/14) - 5/14*log2(5/14)")
        await screen.press("tab tab tab")
        assert "natural logarithms" in await screen.enter("0.171")
        assert "Score: 1 of 2" in await screen.press("escape")


async def test_the_student_sees_why_gain_ratio_exists():
    async with workbench(TITANIC, algorithm="id3") as screen:
        assert re.search(r"★ Name .* 0\.961 .* 0\.098", await screen.press("d down down down enter escape"))
        assert re.search(r"ratio↓.*\n.* Sex .* 0\.232", await screen.press("s"))
        assert "★ Sex" in await screen.press("a right escape")
        assert "Wrote titanic.png" in await screen.press("r e enter enter")


async def test_the_analyst_steers_saves_and_ships():
    async with workbench(TITANIC) as screen:
        assert "223 held out" in await screen.press("v t escape tab")
        await screen.find("Pclass")
        await screen.press("enter z equals_sign 8 enter enter ctrl+s enter")
        leaves = screen.tree.leaves
    async with workbench(Path("titanic.treelab")) as screen:
        assert "✎ split on Pclass" in screen.text or "✎ on Pclass" in screen.text
        assert f"finished · {leaves} leaves" in screen.text
    assert 6 <= leaves <= 10
    done = treelab("predict", "titanic.treelab", TITANIC, "--proba", "--explain", "-o", "scored.csv")
    assert re.search(r"accuracy 0\.8\d+ on the 891 rows", done.stderr)
    with closing(sqlite3.connect(":memory:")) as database:
        pd.read_csv(TITANIC).to_sql("passengers", database)
        result = pd.read_sql(
            output_of("export", "titanic.treelab", "--format", "sql", "--table", "passengers"), database
        )
    assert result.prediction.tolist() == pd.read_csv("scored.csv").prediction.tolist()
