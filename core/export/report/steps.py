"""The report's step-through, folded."""

from collections.abc import Iterator

from ..markup import folded
from ..steps import Player
from .study import Study


def steps_section(study: Study) -> Iterator[str]:
    """A forest's tree has none: it grew on a sample of the rows, even in a forest of one."""
    if not study.shown.settings.forest:
        yield folded("Watch the tree grow, step by step", [Player.of(study.story).html("step")], "arithmetic")
