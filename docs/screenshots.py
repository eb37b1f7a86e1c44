"""Redraws the pictures in docs/images from the real workbench: python docs/screenshots.py"""

import asyncio
import re
import sys
from pathlib import Path

from treelab.sample_data import FOLDER

HERE = Path(__file__).parent
SHOTS = {
    "workbench": ("titanic.csv", (120, 36), {}, "n n n n n n n n"),
    "practice": ("weather.csv", (80, 24), {"algorithm": "id3"}, "i enter 0 full_stop 1 7 1 enter"),
    "pruning": ("titanic.csv", (100, 30), {"test_size": 0.25}, "z equals_sign 8 enter"),
}


async def main() -> None:
    sys.path.insert(0, str(HERE.parent / "tests"))
    from driving import workbench

    for name, (sample, size, given, keys) in SHOTS.items():
        async with workbench(FOLDER / sample, size, **given) as screen:
            await screen.press(keys)
            # The viewer's own fonts draw the text, so that the picture fetches nothing.
            svg = re.sub(r"@font-face \{.*?\}", "", screen.app.export_screenshot(), flags=re.DOTALL)
        svg = svg.replace("Fira Code", '"DejaVu Sans Mono", Menlo, Consolas')
        (HERE / "images" / f"{name}.svg").write_text(svg, "utf-8")


if __name__ == "__main__":
    asyncio.run(main())
