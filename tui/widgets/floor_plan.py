"""How the main screen's panels share the room. This is arithmetic only: it touches no widget.

A plan goes by what stays the same from step to step, and by whether the tree is small or large. So a tree that grows
moves the panels once at most.
"""

from dataclasses import dataclass
from enum import Enum, auto

from textual.geometry import Region, Size

# Below the first width the panels stand in one column. From the second, the outline has the drawing beside it.
SIDE_BY_SIDE = 100
ROOM_FOR_BOTH_TREES = 160
# A column of panels that is lower than this keeps only their top borders.
ROOM_FOR_BORDERS = 28
# Widths and heights include the borders.
COLUMNS_WIDTH = 33
OUTLINE_WIDTH = 84
HELD_OUT_WIDTH = 16
LEAST_DETAILS_WIDTH = 60
# The tabs' names fit above a map of this width.
LEAST_MAP_WIDTH = 52
LEAST_GUIDE_WIDTH = 58
FULL_DETAILS_WIDTH = 72
# The working of a split with a few branches.
FULL_DETAILS_HEIGHT = 20
STORY_HEIGHT = 2
# The borders and the heading of a table.
TABLE_FRAME = 3
LEAST_TABLE_HEIGHT = 4
# Three levels of boxes, under a top border.
LEAST_DRAWING_HEIGHT = 12


class Panel(Enum):
    COLUMNS = auto()
    OUTLINE = auto()
    GUIDE = auto()
    DRAWING = auto()
    STORY = auto()
    GAINS = auto()
    DETAILS = auto()


@dataclass(frozen=True)
class Contents:
    """What the panels hold, and which views the user chose."""

    nodes: int = 1
    features: int = 1
    # What the gain table needs so as to cut nothing off.
    gains_width: int = 0
    has_held_out: bool = False
    drawing_chosen: bool = False
    map_chosen: bool = False
    # Whether no step has been taken, so that the guide may have the outline's empty lines.
    at_start: bool = False

    @property
    def outline_width(self) -> int:
        return OUTLINE_WIDTH + (HELD_OUT_WIDTH if self.has_held_out else 0)

    @property
    def tree_panel(self) -> Panel:
        return Panel.DRAWING if self.drawing_chosen else Panel.OUTLINE


@dataclass(frozen=True)
class Plan:
    """A panel that has no region is out of sight."""

    regions: dict[Panel, Region]
    top_borders_only: bool = False


def _rows(size: Size, lower_height: int) -> tuple[Region, Region, Region]:
    """The upper part, the story's lines and the lower part."""
    upper, rest = size.region.split_horizontal(max(0, size.height - lower_height - STORY_HEIGHT))
    story, lower = rest.split_horizontal(min(STORY_HEIGHT, rest.height))
    return upper, story, lower


def _around_the_map(size: Size, contents: Contents) -> Plan:
    """The tree and the map are the picture, and the gains are its caption."""
    gains_height = min(contents.features + TABLE_FRAME, max(LEAST_TABLE_HEIGHT + 1, size.height // 5 + 1))
    upper, story, lower = _rows(size, gains_height)
    tree_width = size.width // 2
    if not contents.drawing_chosen:
        tree_width = min(tree_width, contents.outline_width, max(size.width // 3, size.width - LEAST_MAP_WIDTH))
    tree, details = upper.split_vertical(tree_width)
    regions = {contents.tree_panel: tree, Panel.DETAILS: details, Panel.STORY: story, Panel.GAINS: lower}
    if size.width >= max(SIDE_BY_SIDE, contents.gains_width + COLUMNS_WIDTH):
        regions[Panel.COLUMNS], regions[Panel.GAINS] = lower.split_vertical(COLUMNS_WIDTH)
    return Plan(regions)


def _in_one_column(size: Size, contents: Contents) -> Plan:
    top_borders_only = size.height < ROOM_FOR_BORDERS
    frame = TABLE_FRAME - 1 if top_borders_only else TABLE_FRAME
    shared = size.height - STORY_HEIGHT
    tree_height = shared * 7 // 20
    if contents.drawing_chosen:
        tree_height = max(shared // 2, min(LEAST_DRAWING_HEIGHT, shared - 2 * LEAST_TABLE_HEIGHT))
    elif contents.nodes + frame > tree_height:
        tree_height = shared // 2
    upper, story, lower = _rows(size, shared - tree_height)
    gains, details = lower.split_horizontal(min(contents.features + frame, lower.height // 2))
    regions = {contents.tree_panel: upper, Panel.STORY: story, Panel.GAINS: gains, Panel.DETAILS: details}
    return Plan(regions, top_borders_only)


def _lower_height(size: Size, contents: Contents) -> int:
    """Half of the height, until the tree has a use for more."""
    shared = size.height - STORY_HEIGHT
    half = min(shared // 2, max(FULL_DETAILS_HEIGHT, contents.features + TABLE_FRAME))
    if contents.drawing_chosen or contents.nodes + TABLE_FRAME > shared - half:
        return min(half, shared * 3 // 8)
    return half


def _gains_width(width: int, contents: Contents) -> int:
    """What the gains need, as far as the working can do without it, and half of what neither needs."""
    spare = max(0, width - contents.gains_width - FULL_DETAILS_WIDTH)
    return min(contents.gains_width + spare // 2, max(width // 2, width - LEAST_DETAILS_WIDTH))


def _in_two_rows(size: Size, contents: Contents) -> Plan:
    upper, story, lower = _rows(size, _lower_height(size, contents))
    regions = {Panel.STORY: story}
    if contents.drawing_chosen:
        regions[Panel.DRAWING] = upper
    elif size.width >= ROOM_FOR_BOTH_TREES:
        regions[Panel.OUTLINE], regions[Panel.DRAWING] = upper.split_vertical(
            min(contents.outline_width, size.width // 2)
        )
    else:
        regions[Panel.COLUMNS], regions[Panel.OUTLINE] = upper.split_vertical(COLUMNS_WIDTH)
    if size.width >= ROOM_FOR_BOTH_TREES:
        regions[Panel.COLUMNS], lower = lower.split_vertical(COLUMNS_WIDTH)
    regions[Panel.GAINS], regions[Panel.DETAILS] = lower.split_vertical(_gains_width(lower.width, contents))
    return Plan(regions)


def _with_guide(plan: Plan) -> Plan:
    """The outline keeps its heading and the root's line."""
    outline_height = TABLE_FRAME if plan.top_borders_only else TABLE_FRAME + 1
    outline, guide = plan.regions[Panel.OUTLINE].split_horizontal(outline_height)
    if guide.height < LEAST_TABLE_HEIGHT or guide.width < LEAST_GUIDE_WIDTH:
        return plan
    return Plan(plan.regions | {Panel.OUTLINE: outline, Panel.GUIDE: guide}, plan.top_borders_only)


def floor_plan(size: Size, contents: Contents) -> Plan:
    if contents.map_chosen:
        plan = _around_the_map(size, contents)
    elif size.width < SIDE_BY_SIDE:
        plan = _in_one_column(size, contents)
    else:
        plan = _in_two_rows(size, contents)
    return _with_guide(plan) if contents.at_start and not contents.drawing_chosen else plan
