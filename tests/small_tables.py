"""Small text tables for the reader's tests."""

from making import written
from treelab.core.io.options import ReadOptions
from treelab.core.io.sources import Source


def sheet(text, known=(), encoding="utf-8", **options):
    return Source.open(written(text.encode(encoding))).sheet(ReadOptions(**options), known)


def rows(count=30, pattern="{n},{word},{y}"):
    words = ("plain", "boxed", "loose")
    return "".join(pattern.format(n=n * 7 % 23, word=words[n % 3], y="ab"[n % 2]) + "\n" for n in range(count))
