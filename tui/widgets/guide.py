"""What a newcomer is looking at, and what to press. It stands under the tree until the first step."""

from rich.text import Text
from textual.widget import Widget

from ..keys import KEY_OF_ACT
from ..styled_text import BOLD, fitted, plain, spaced, theme_styles, wrapped

FIRST_ACTS = {
    "step": "ask the best question, and split the rows by it",
    "play": "watch the tree grow",
    "run": "grow the whole tree at once",
    "drawing": "see the tree as boxes and edges",
    "tab(4)": "see the rows on a map, and the tree's regions",
    "target": "predict another column",
    "app.open": "open a table of your own",
}
WIDEST = 90


class Guide(Widget):
    _target = ""

    def show(self, target: str) -> None:
        if target != self._target:
            self._target = target
            self.refresh()

    def render(self) -> Text:
        width, height = self.size
        opening = Text.assemble(
            "A decision tree predicts ",
            plain(self._target, BOLD),
            " by asking about the other columns. This one has asked nothing yet. The gains rank what it could ask.",
        )
        lines = wrapped(self, opening, min(width, WIDEST))
        key_style = theme_styles(self).key
        keys = [
            fitted(spaced(fitted(KEY_OF_ACT[act], len("space"), key_style, right=True), "", about), width)
            for act, about in FIRST_ACTS.items()
        ]
        if len(lines) + len(keys) < height:
            lines.append(Text())
        return Text("\n", no_wrap=True).join([*lines, *keys][:height])
