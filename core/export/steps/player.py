"""Moving among the steps without a script.

Each step follows a radio button, and the stylesheet shows the step whose button is checked. The buttons in a row are
the slider, the browser gives them the arrow keys, and Back and Next are their labels. Where the stylesheet is taken
out, all the steps stand one below another.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

from ..markup import element, quoted, text_element
from .panels import Panel, panels_of
from .story import Story

HINT = "Click the slider or a button. The arrow keys then step too."
# MathJax would take the text between two dollar signs for a formula.
OPENING = '<div class="treelab-steps tex2jax_ignore mathjax_ignore">'
# JupyterLab takes the arrow keys for itself, unless the very element that has the focus says this.
KEEPS_KEYS = "data-lm-suppress-shortcuts"


def _radio(group: str, place: int, title: str) -> str:
    checked = " checked" if place == 0 else ""
    return f'<input type=radio name="{group}" id="{group}-{place}" title="{quoted(title)}" {KEEPS_KEYS}{checked}>'


def _label(group: str, place: int, text: str) -> str:
    return f'<label for="{group}-{place}">{quoted(text)}</label>'


def _buttons(group: str, place: int, last: int) -> str:
    targets = {"First": 0, "← Back": max(place - 1, 0), "Next →": min(place + 1, last), "Last": last}
    buttons = [
        text_element("span", text) if target == place else _label(group, target, text)
        for text, target in targets.items()
    ]
    return element("div", " ".join(buttons), "buttons")


def _picker(group: str, workings: Sequence[tuple[str, str]]) -> str:
    choices = [
        _radio(group, place, name) + _label(group, place, name) + element("div", tables, "sums")
        for place, (name, tables) in enumerate(workings)
    ]
    return element("div", text_element("span", "The working for") + "".join(choices), "picker")


def _step(group: str, place: int, last: int, panel: Panel) -> str:
    top = element("div", _buttons(group, place, last) + text_element("strong", panel.title), "top")
    figures = panel.tables
    if panel.workings:
        figures += _picker(f"{group}-{place}-feature", panel.workings)
    body = element("div", panel.diagram + element("div", figures, "figures"), "body")
    step = element("div", top + text_element("p", " ".join(panel.sentences)) + body, "step")
    return _radio(group, place, panel.title) + step


@dataclass(frozen=True)
class Player:
    panels: Sequence[Panel]
    # What is left out, in sentences.
    omissions: Sequence[str]

    @classmethod
    def of(cls, story: Story) -> "Player":
        return cls(list(panels_of(story)), story.omissions)

    def html(self, name: str) -> str:
        """It can stand anywhere in a page. Its ids begin with `name`, which no other player there may have."""
        steps = [_step(name, place, len(self.panels) - 1, panel) for place, panel in enumerate(self.panels)]
        stylesheet = files(__package__).joinpath("steps.css").read_text("utf-8")
        parts = [OPENING, element("style", stylesheet), text_element("p", HINT, "hint")]
        if self.omissions:
            parts.append(text_element("p", " ".join(self.omissions), "aside"))
        return "\n".join([*parts, element("div", "\n".join(steps), "steps"), "</div>"])
