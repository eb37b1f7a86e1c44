"""The tree as SVG, PNG or PDF, drawn by the Graphviz inside pygraphviz's wheel."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait

from ..base.errors import TreelabError
from ..base.notes import Note, Setting
from ..base.progress import checkpoint
from . import draw
from .dot import as_dot
from .request import Export, ExportRequest

FONT_NOTE = Note(
    "No installed font has some of the labels' characters, so they are drawn as boxes. "
    "Install a font that has them, such as Noto Sans CJK (Debian and Ubuntu: fonts-noto-cjk), and export again.",
    code="no-font",
)


def run_graphviz(form: str, source: Export) -> Export:
    command = [sys.executable, "-P", draw.__file__, form]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process,
        ThreadPoolExecutor(1) as pool,
    ):
        # Another thread waits on Graphviz, so that this one can notice a cancellation.
        drawing = pool.submit(process.communicate, source.data)
        try:
            while not wait([drawing], timeout=0.1).done:
                checkpoint()
        finally:
            process.kill()
    picture, messages = drawing.result()
    if process.returncode or not picture:
        _, _, last_message = messages.decode(errors="replace").strip().rpartition("\n")
        raise TreelabError(
            f"Graphviz could not draw the tree ({last_message}). Try a smaller ",
            Setting("depth"),
            ", or ",
            Setting("format", "dot"),
            ".",
            code="graphviz-failed",
        )
    notes = list(source.notes)
    # An SVG holds text, which the viewer's own fonts draw.
    if draw.NO_FONT.encode() in messages and form != "svg":
        notes.append(FONT_NOTE)
    return Export(picture, notes)


def as_picture(form: str, request: ExportRequest) -> Export:
    return run_graphviz(form, as_dot(request))


def svg_element(picture: Export) -> str:
    """The picture without its XML prologue, to stand inside a page."""
    svg = picture.data.decode()
    return svg[svg.index("<svg") :]
