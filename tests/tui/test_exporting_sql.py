from pathlib import Path

from driving import workbench
from making import TITANIC


async def test_sql_for_an_engine():
    async with workbench(TITANIC, max_depth=1) as screen:
        await screen.press("r e")
        await screen.find("sql")
        assert "not run" in await screen.press("enter")
        await screen.find("mysql")
        assert "Wrote titanic.sql" in await screen.press("enter enter")
    assert "FROM `titanic` AS t" in Path("titanic.sql").read_text("utf-8")


async def test_the_rows_of_a_leaf(lite):
    async with workbench(TITANIC, max_depth=1) as screen:
        await screen.press("r e")
        await screen.find("where")
        assert "which leaves?" in await screen.press("enter")
        assert "The leaves are 1, 2" in await screen.enter("7")
        await screen.enter("1")
        assert "Wrote titanic.sql" in await screen.press("enter enter")
    lite.load({"Sex": "TEXT"}, [["male"], ["female"]])
    lite.run("ALTER TABLE data RENAME TO titanic")
    assert lite.column(Path("titanic.sql").read_text("utf-8"), "Sex") == ["female"]
