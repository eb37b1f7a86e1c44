"""Bringing an older file's JSON up to the newest version, one version at a time."""

from collections.abc import Callable
from typing import Any

from . import version_1
from .layout import VERSION

# From each older version to the next. A step uses nothing from the rest of treelab, which goes on changing.
STEPS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {1: version_1.to_version_2}


def migrated(record: dict[str, Any]) -> dict[str, Any]:
    while record["version"] != VERSION:
        if record["version"] not in STEPS:
            raise ValueError("its version is unknown")
        record = STEPS[record["version"]](record)
    return record
