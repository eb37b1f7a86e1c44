from driving import workbench
from making import IRIS, TITANIC
from treelab.core import read_table


async def test_held_out_figures_stand_beside_the_training_ones_and_go_to_a_workbook():
    async with workbench(TITANIC, size=(80, 24), max_depth=1, test_size=0.25) as screen:
        assert "all rows" in await screen.press("L")
        text = await screen.press("L r L")
        assert "Sex = female" in text
        await screen.press("e")
        assert "Wrote" in await screen.enter("leaves.xlsx")
        table = read_table("leaves.xlsx")
        assert table.rows.sum() + table.new_rows.sum() == 891
        assert all(f"{rate:.1%}" in text for rate in [*table.rate, *table.actual])


async def test_three_classes_need_an_event():
    async with workbench(IRIS) as screen:
        assert "Segments give the rate of one class" in await screen.press("L e")


async def test_a_regression_lists_its_means_and_has_no_threshold():
    async with workbench(TITANIC, target="Fare", max_depth=1, test_size=0.25) as screen:
        text = await screen.press("r L")
        assert all(part in text for part in ("Fare in training: mean", "Held out: mean", "spread"))
        assert "need classes" in await screen.press("L G")
