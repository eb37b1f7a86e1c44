"""The tree as SVG, PNG or PDF, drawn by the Graphviz inside pygraphviz's wheel."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait

from ..base.errors import TreelabError
from ..base.progress import checkpoint
from . import draw
from .dot import as_dot
from .request import Export, ExportRequest

FONT_NOTE = (
    "No installed font has some of the labels' characters, so they are drawn as boxes. "
    "Install a font that has them, such as Noto Sans CJK (Debian and Ubuntu: fonts-noto-cjk), and export again."
)


def as_picture(form: str, request: ExportRequest, links: bool = False) -> Export:
    source, pipe = as_dot(request, links), subprocess.PIPE
    with (
        subprocess.Popen([sys.executable, "-P", draw.__file__, form], stdin=pipe, stdout=pipe, stderr=pipe) as process,
        ThreadPoolExecutor(1) as pool,
    ):
        talk = pool.submit(process.communicate, source.data)
        try:
            while not wait([talk], 0.1).done:
                checkpoint()
        finally:
            process.kill()
    picture, said = talk.result()
    if process.returncode or not picture:
        last = said.decode(errors="replace").strip().rpartition("\n")[2]
        raise TreelabError(f"Graphviz could not draw the tree ({last}). Try a smaller --depth, or --format dot.")
    # An SVG holds text, which the viewer's own fonts draw.
    return Export(picture, [*source.notes, *[FONT_NOTE] * (draw.NO_FONT.encode() in said and form != "svg")])
