"""The main screen's keys, declared once for the bindings, the footer, the help and the palette."""

from dataclasses import dataclass

from textual.binding import Binding

NOT_IN_FOOTER = 9


@dataclass(frozen=True)
class Key:
    keys: str
    # How the key is written for the user.
    shown: str
    action: str
    label: str
    about: str
    # Where the footer has no room for every key, those of the lowest rank stay.
    rank: int = NOT_IN_FOOTER

    @property
    def binding(self) -> Binding:
        return Binding(self.keys, self.action, self.label, show=False, tooltip=self.about, id=self.action)


GROUPS = {
    "Step": [
        Key("n", "n", "step", "step", "Make the next split; after the last, the next prune", 0),
        Key("p", "p", "back", "back", "Go back one step", 0),
        Key("r", "r", "run", "run", "Run to the end", 0),
        Key("0", "0", "rewind", "start", "Back to the start; again to clear edits", 5),
        Key("space", "space", "play", "play", "Play the steps, or pause", 5),
        Key("escape", "esc", "stop", "stop", "Stop the work in progress"),
    ],
    "Choose": [
        Key("a", "a", "settings", "algorithm", "Algorithm, size, pruning and hold-out", 0),
        Key("t", "t", "target", "target", "Choose the column to predict", 1),
        Key("d", "d", "data", "data", "Columns, rows and what was guessed in reading", 1),
        Key("o", "o", "app.open", "open", "Open a table or a saved tree", 2),
        Key("ctrl+s", "^s", "save", "save", "Save the tree", 3),
        Key("S", "S", "save_as", "save as", "Save the tree under another name"),
        Key("e", "e", "export", "export", "Export a picture, a report, rules or code", 1),
    ],
    "Steer": [
        Key("m", "m", "move", "move cut", "Move the highlighted cut, or choose its categories", 4),
        Key("x", "x", "prune", "prune", "Make this node a leaf", 3),
        Key("g", "g", "grow", "grow", "Grow automatically from this node", 4),
        Key("z", "z", "sizes", "size", "Choose the tree's size on the pruning curve", 3),
        Key("u,ctrl+z", "u", "undo", "undo", "Undo", 3),
        Key("U,ctrl+y", "U", "redo", "redo", "Redo", 6),
    ],
    "Ask": [
        Key("v", "v", "scores", "scores", "Scores, confusion matrix and importances", 1),
        Key("c", "c", "compare", "compare", "Compare ID3, C4.5 and CART", 3),
        Key("w", "w", "what_if", "what if", "Follow one row down the tree, and change its values", 3),
        Key("f", "f", "forest", "forest", "A random forest beside this tree", 3),
        Key("b", "b", "stability", "how sure", "How often each feature wins here in bootstrap resamples", 3),
        Key("i", "i", "practice", "practice", "Hide the gains, and work them out yourself", 3),
    ],
    "See": [
        Key("1", "1", "tab(0)", "working", "The highlighted split's arithmetic"),
        Key("2", "2", "tab(1)", "curve", "Gain against threshold, or each category's mix"),
        Key("3", "3", "tab(2)", "rows", "The rows in this node"),
        Key("4", "4", "tab(3)", "rule", "This node's rule in words"),
        Key("5", "5", "tab(4)", "map", "The rows on two features, and the tree's regions"),
        Key("D", "D", "drawing", "drawing", "Switch the tree between outline and drawing", 1),
        Key("y", "y", "copy_rule", "copy rule", "Copy this node's rule", 7),
        Key("s", "s", "sort", "sort", "Sort the gain table by the next measure"),
        Key("plus", "+", "zoom", "enlarge", "Enlarge the focused panel, or restore it", 7),
        Key("T", "T", "app.flip_theme", "theme", "Switch between dark and light"),
        Key("question_mark,f1", "?", "app.help", "help", "All keys, and what the numbers mean", 0),
        Key("q", "q", "app.quit", "quit", "Quit", 0),
    ],
}
KEYS = [key for keys in GROUPS.values() for key in keys]
KEY_OF_ACT = {key.action: key.shown for key in KEYS}


@dataclass(frozen=True)
class FormPlace:
    """The groups of options that a form holds, and the keys that lead to it from the main screen."""

    groups: tuple[str, ...]
    keys: tuple[str, ...]


SETTINGS_FORM = FormPlace(("Algorithm", "Scoring", "Pruning", "Size"), (KEY_OF_ACT["settings"],))
READING_FORM = FormPlace(("Reading", "Columns"), (KEY_OF_ACT["data"], "r"))

# The keys that the panels take for themselves.
PANEL_KEYS = [
    ("tab", "Go to the next panel"),
    ("↑ ↓ j k", "Move; also page up, page down, home and end"),
    ("← → h l", "In the tree: fold and unfold. In rows: scroll sideways"),
    ("enter", "On a gain: split on it by hand. On a column: turn it on or off. On a row: what if"),
    ("#", "On a column: switch between number and category"),
    ("/", "Find text in the panel"),
    ("^p", "The command palette, which also has more themes"),
]
