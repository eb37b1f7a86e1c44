import re
from pathlib import Path

from driving import workbench
from making import TITANIC


async def test_the_path_starts_at_the_root_and_the_rest_is_folded():
    async with workbench(TITANIC, max_depth=3, prune="none") as screen:
        text = await screen.press("r w")
        assert re.search(r"▾ all rows +891 .* Sex is male", text)
        assert re.search(r"▸ Sex = female +314 .* 4 leaves, folded", text)
        assert "Where it ends" in text
        assert re.search(r"▸ Sex = male .* folded", await screen.press("n"))


async def test_a_deep_path_is_whole_and_indented_on_a_small_screen():
    rows = [f"{x // 2},{'ab'[x // 2 % 2]}" for x in reversed(range(28))]
    Path("stairs.csv").write_text("\n".join(["x,y", *rows]), encoding="utf-8")
    async with workbench(Path("stairs.csv"), (80, 24), prune="none") as screen:
        text = await screen.press("r w")
        assert screen.tree.depth == 13
        corners = [match.start() for line in text.splitlines() if (match := re.search("└", line))]
        assert len(corners) == 13
        assert corners == sorted(set(corners))
        assert all(words in text for words in ("all rows", "◀ this row", "the other branches are left out"))
