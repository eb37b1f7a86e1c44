import re

from driving import workbench
from making import TITANIC, WEATHER


async def test_c45_keeps_its_ratio_and_gives_its_reasons_below_the_rows():
    async with workbench(TITANIC, algorithm="c45") as screen:
        assert re.search(r"★ Sex .* 0\.232 .* 0\.232", screen.text)
        assert re.search(r"net gain below average +SibSp, Parch, Age", screen.text)


async def test_penalties_that_are_all_zero_have_no_column():
    async with workbench(WEATHER, (200, 50), algorithm="c45") as screen:
        heading = screen.app.main.gains.heading(200).plain
        assert "ratio" in heading
        assert "penalty" not in heading


async def test_with_room_each_reason_stands_whole_beside_its_row():
    async with workbench(TITANIC, (200, 50), algorithm="c45") as screen:
        assert re.search(r"SibSp +≤ 3 .* net gain below average", screen.text)
