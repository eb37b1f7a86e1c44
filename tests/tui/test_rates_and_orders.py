import re

from driving import workbench
from making import written

POLICIES = "band,years,claims\n" + "low,3,1\nmid,1,0\nmid,3,1\nhigh,0.5,2\n" * 3


async def test_leaves_show_rates_and_rows_show_their_own_counts():
    async with workbench(written(POLICIES), exposure="years", prune="none") as screen:
        text = await screen.press("r")
        assert "Tree for claims per unit of years" in text
        assert "per unit" in next(line for line in text.splitlines() if "band = high" in line)
        assert "0.333" not in await screen.press("d")


async def test_an_ordered_column_is_cut_by_hand_at_a_level():
    order = {"band": ["low", "mid", "high"]}
    async with workbench(written(POLICIES), ordinal=order, features=["band"], prune="none") as screen:
        assert "3 in order" in screen.text
        assert "band ≤ low:" in await screen.press("m left")
        assert "band > low" in await screen.press("enter")
        assert "band=low<mid<high" in await screen.press("d r end")


async def test_a_categorys_rate_is_its_claims_over_its_exposure():
    async with workbench(written(POLICIES), exposure="years", prune="none") as screen:
        for keys in ("2", "m"):
            assert re.search(r"mid +6 .*0\.250", await screen.press(keys))


async def test_a_poisson_tree_is_one_of_those_compared():
    async with workbench(written(POLICIES), exposure="years") as screen:
        text = await screen.press("c")
        assert "CART, poisson" in text
        assert "absolute" not in text
