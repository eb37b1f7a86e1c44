"""The step-through: a tree's growth and pruning as HTML that needs no server, no other file.

`story` says what the steps are, `panels` and `diagram` set one out, and `player` lets the reader move among them.
"""

from .page import StepThrough
from .player import Player
from .story import MOST_SPLITS, Story

__all__ = ["MOST_SPLITS", "Player", "StepThrough", "Story"]
