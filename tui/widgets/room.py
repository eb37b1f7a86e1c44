"""The container that puts the main screen's panels where the floor plan says."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from textual.geometry import NULL_OFFSET, NULL_SPACING, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.widget import Widget

from .floor_plan import Contents, Panel, Plan, floor_plan


class PlannedLayout(Layout):
    name = "planned"

    def __init__(self, panels: Mapping[Panel, Widget]) -> None:
        self.panels = panels
        self.contents = Contents()

    def arrange(self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True) -> ArrangeResult:
        return [
            WidgetPlacement(region, NULL_OFFSET, NULL_SPACING, self.panels[panel])
            for panel, region in floor_plan(size, self.contents).regions.items()
            if self.panels[panel] in children
        ]


class Room(Widget):
    def __init__(self, panels: Mapping[Panel, Widget]) -> None:
        super().__init__(*panels.values())
        self._planned = PlannedLayout(panels)
        self._plan = Plan({})

    @property
    def layout(self) -> Layout:
        return self._planned

    @property
    def contents(self) -> Contents:
        return self._planned.contents

    @property
    def top_borders_only(self) -> bool:
        return self._plan.top_borders_only

    def hold(self, **changes: Any) -> None:
        """Take note of changes to the contents."""
        self._planned.contents = replace(self.contents, **changes)
        self.follow_plan()

    def follow_plan(self) -> None:
        # Not its own size, which is unknown at first and while a panel is enlarged. A line above and below are taken.
        width, height = self.app.size
        plan = floor_plan(Size(width, max(0, height - 2)), self.contents)
        if plan != self._plan:
            self._plan = plan
            for panel, widget in self._planned.panels.items():
                widget.display = panel in plan.regions
            self.set_class(plan.top_borders_only, "-top-borders-only")
            self.refresh(layout=True)
