"""The bundled samples, by the names that stand in place of a path."""

from pathlib import Path

from ...sample_data import FOLDER, SAMPLES
from ..base.errors import unknown


def located(path: Path) -> Path:
    """A bundled sample's file for `sample:NAME`; any other path as it is."""
    if not str(path).startswith("sample:"):
        return path
    name = str(path).removeprefix("sample:")
    stem = name.removesuffix(".csv")
    samples = [Path(each).stem for each in SAMPLES]
    if stem not in samples:
        raise unknown("sample", name, samples)
    return FOLDER / f"{stem}.csv"
