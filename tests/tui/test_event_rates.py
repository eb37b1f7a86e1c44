import re

import pytest
from driving import workbench
from making import written

CHURN = "plan,churn\n" + "monthly,Yes\n" * 46 + "monthly,No\n" * 54 + "yearly,Yes\n" * 3 + "yearly,No\n" * 97


@pytest.mark.parametrize(
    ("given", "said"), [({"event": "Yes"}, "No"), ({"cost": "Yes=5"}, "Yes"), ({"threshold": 0.4}, "Yes")], ids=str
)
async def test_every_node_shows_the_event_s_rate(given, said):
    async with workbench(written(CHURN), (150, 50), prune="none", **given) as screen:
        outline = await screen.press("n")
        assert re.search(r"rows +% Yes", outline)
        assert re.search(r"all rows +200 +24% ", outline)
        assert re.search(rf"plan = monthly +100 +46% \S+ +→ {said}", outline)
        assert re.search(r"rate +24% Yes", await screen.press("4"))
        drawing = await screen.press("D")
        assert "200 rows, 24% Yes" in drawing
        assert "100 rows, 46% Yes" in drawing


async def test_without_an_event_a_leaf_shows_its_own_class_s_share():
    async with workbench(written(CHURN), (150, 50), prune="none") as screen:
        outline = await screen.press("n")
        assert re.search(r"→ No +54%", outline)
        assert "% Yes" not in outline


async def test_with_an_event_the_finished_footer_leads_to_the_segments_and_the_threshold():
    async with workbench(written(CHURN), (80, 24), event="Yes") as screen:
        footer = (await screen.press("r")).splitlines()[-1]
        assert "L segments  G threshold" in footer


async def test_two_scores_leave_room_for_the_legend_on_a_small_screen():
    async with workbench(written(CHURN), (80, 24), test_size=0.25) as screen:
        title = (await screen.press("r")).splitlines()[1]
        assert re.search(r"churn · held-out .* training .* No .* Yes─", title)


async def test_an_answer_that_a_constraint_holds_says_so_on_every_view_of_the_tree():
    rows = "1,p,Yes\n" * 8 + "1,p,No\n" * 2 + "1,q,No\n" * 30 + "9,p,Yes\n" * 18 + "9,q,Yes\n" * 16 + "9,q,No\n" * 2
    given = {"monotone": {"x": "+"}, "event": "Yes", "prune": "none"}
    async with workbench(written("x,kind,churn\n" + rows), (150, 50), **given) as screen:
        assert re.search(r"kind = p +10 +80% .*held at 57%", await screen.press("r"))
        assert "held at 57%" in await screen.press("D")
        assert "held at 57%" in await screen.press("w")
