"""Redraws the pictures in docs/images from the real workbench: python docs/screenshots.py"""

import asyncio
import sys
from pathlib import Path

from terminal_picture import picture
from treelab.sample_data import FOLDER

HERE = Path(__file__).parent
# For each picture: the sample, the terminal's size, the options, and the keys that lead to each of its screens.
SHOTS = {
    "growing": ("iris.csv", (132, 34), {"max_leaf_nodes": 4}, ["D 5", "n", "n", "n", ""]),
    "workbench": ("titanic.csv", (120, 36), {}, ["n n n n n n n n"]),
    "practice": (
        "weather.csv",
        (80, 24),
        {"algorithm": "id3"},
        ["i 0 full_stop 9 4 enter tab tab tab 0 full_stop 1 7 1 enter"],
    ),
    "pruning": ("titanic.csv", (100, 30), {"test_size": 0.25}, ["z equals_sign 8 enter"]),
}


async def main() -> None:
    sys.path.insert(0, str(HERE.parent / "tests"))
    from driving import workbench

    for name, (sample, size, given, turns) in SHOTS.items():
        screens = []
        async with workbench(FOLDER / sample, size, **given) as screen:
            for keys in turns:
                await screen.press(keys)
                screens.append(screen.strips)
        (HERE / "images" / f"{name}.svg").write_text(picture(screens), "utf-8")


if __name__ == "__main__":
    asyncio.run(main())
