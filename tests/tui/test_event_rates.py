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
