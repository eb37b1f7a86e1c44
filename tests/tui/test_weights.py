from driving import workbench
from making import written

LOANS = "k,y\n" + "u,bad\n" * 4 + "u,good\n" * 5 + "v,good\n" * 11


async def test_every_panel_shows_true_counts_under_class_weights():
    async with workbench(written(LOANS), class_weight={"bad": 5}, prune="none") as screen:
        assert "Weighted gains at all rows · 20 rows" in screen.text
        assert "36 in all, on 20" in screen.text
        assert "56% good" in await screen.press("2")
        assert "bad: 4, good: 16" in await screen.press("4")
        assert "→ bad      44% (80% by weight)" in await screen.press("r")
        assert "y → bad 44% of rows, 80% by weight" in await screen.press("w")
