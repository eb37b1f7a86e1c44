"""The main screen's keys, declared once for the bindings, the footer, the help and the palette."""

from dataclasses import dataclass

from textual.binding import Binding


@dataclass(frozen=True)
class Key:
    keys: str
    # How the key is written for the user.
    shown: str
    action: str
    label: str
    about: str

    @property
    def binding(self) -> Binding:
        return Binding(self.keys, self.action, self.label, show=False, tooltip=self.about, id=self.action)


GROUPS = {
    "Step": [
        Key("n", "n", "step", "step", "Make the next split; after the last, the next prune"),
        Key("p", "p", "back", "back", "Go back one step"),
        Key("r", "r", "run", "run", "Run to the end"),
        Key("0", "0", "rewind", "start", "Back to the start; again to clear edits"),
        Key("space", "space", "play", "play", "Play the steps, or pause"),
        Key("escape", "esc", "stop", "stop", "Stop the work in progress"),
    ],
    "Choose": [
        Key("a", "a", "settings", "algorithm", "Algorithm, size, pruning and hold-out"),
        Key("t", "t", "target", "target", "Choose the column to predict"),
        Key("d", "d", "data", "data", "Columns, rows and what was guessed in reading"),
        Key("E", "E", "app.edit_table", "edit table", "Edit the table, or type or paste a new one"),
        Key("o", "o", "app.open", "open", "Open a table or a saved tree"),
        Key("ctrl+s", "^s", "save", "save", "Save the tree"),
        Key("S", "S", "save_as", "save as", "Save the tree under another name"),
        Key("e", "e", "export", "export", "Export a picture, a report, a derivation, rules or code"),
    ],
    "Steer": [
        Key("m", "m", "move", "move cut", "Move the highlighted cut, or choose its categories"),
        Key("x", "x", "prune", "prune", "Make this node a leaf"),
        Key("g", "g", "grow", "grow", "Grow automatically from this node"),
        Key("z", "z", "sizes", "size", "Choose the tree's size on the pruning curve"),
        Key("u,ctrl+z", "u", "undo", "undo", "Undo"),
        Key("U,ctrl+y", "U", "redo", "redo", "Redo"),
    ],
    "Ask": [
        Key("v", "v", "scores", "scores", "Scores, confusion matrix and importances"),
        Key("L", "L", "segments", "segments", "The leaves by the event's rate or by value, with held-out figures"),
        Key("G", "G", "targeting", "threshold", "Choose a threshold on the gains, lift, ROC and calibration charts"),
        Key("c", "c", "compare", "compare", "Compare ID3, C4.5 and CART"),
        Key("w", "w", "what_if", "what if", "Follow one row down the tree, and change its values"),
        Key("f", "f", "forest", "forest", "A random forest beside this tree"),
        Key("b", "b", "stability", "how sure", "How often each feature wins here in bootstrap resamples"),
        Key("i", "i", "practice", "practice", "Work the tree out yourself, with marks and a score"),
    ],
    "See": [
        Key("1", "1", "tab(0)", "working", "The highlighted split's arithmetic"),
        Key("2", "2", "tab(1)", "curve", "Gain against threshold, or each category's mix"),
        Key("3", "3", "tab(2)", "rows", "The rows in this node"),
        Key("4", "4", "tab(3)", "rule", "This node's rule in words"),
        Key("5", "5", "tab(4)", "map", "The rows on two features, and the tree's regions; again to focus it"),
        Key("6", "6", "tab(5)", "all splits", "Every candidate split, and the impurity that it leaves"),
        Key("D", "D", "drawing", "drawing", "Switch the tree between outline and drawing"),
        Key("y", "y", "copy_rule", "copy rule", "Copy this node's rule"),
        Key("s", "s", "sort", "sort", "Sort the gain table by the next measure"),
        Key("plus", "+", "zoom", "enlarge", "Enlarge the focused panel, or restore it"),
        Key("T", "T", "app.flip_theme", "theme", "Switch between dark and light"),
        Key("question_mark,f1", "?", "app.help", "all keys", "All keys, and what the numbers mean"),
        Key("q", "q", "app.quit", "quit", "Quit"),
    ],
}
KEYS = [key for keys in GROUPS.values() for key in keys]
KEY_OF_ACT = {key.action: key.shown for key in KEYS}


def _keys_for(*actions: str) -> tuple[Key, ...]:
    by_action = {key.action: key for key in KEYS}
    return tuple(by_action[action] for action in actions)


# The footer's keys at each stage of the work. A narrow footer drops the last.
AT_START = _keys_for("step", "run", "drawing", "tab(4)", "settings", "target", "data", "play", "app.open")
WHILE_GROWING = _keys_for("step", "back", "run", "drawing", "tab(4)", "settings", "play", "prune", "practice")
WHEN_FINISHED = _keys_for("back", "scores", "what_if", "export", "drawing", "tab(4)", "sizes", "settings", "compare")
WITH_AN_EVENT = _keys_for("back", "segments", "targeting", "scores", "export", "drawing", "sizes", "settings")
# These come first while there are edits to lose.
WHILE_UNSAVED = _keys_for("save", "undo")
ALWAYS = _keys_for("app.help", "app.quit")


@dataclass(frozen=True)
class FormPlace:
    """The groups of options that a form holds, and the keys that lead to it from the main screen."""

    groups: tuple[str, ...]
    keys: tuple[str, ...]


SETTINGS_FORM = FormPlace(("Algorithm", "Scoring", "Pruning", "Size"), (KEY_OF_ACT["settings"],))
READING_FORM = FormPlace(("Reading", "Columns"), (KEY_OF_ACT["data"], "r"))
MAIN_FORMS = (SETTINGS_FORM, READING_FORM)
# The table editor has this one form, since an edit may call for another order or role of a column.
EDITOR_FORM = FormPlace((*SETTINGS_FORM.groups, "Columns"), SETTINGS_FORM.keys)

# The table editor's keys. Those with no label are not in its footer.
TABLE_KEYS = [
    Key("enter", "enter", "type", "type", "Type in the cell, or in the name above the first row"),
    Key("space", "space", "flip", "flip", "Give the cell its column's next value"),
    Key("r", "r", "add_row", "add row", "Add a row below"),
    Key("R", "R", "drop_row", "drop row", "Drop the row"),
    Key("c", "c", "add_column", "add column", "Add a column to the right"),
    Key("C", "C", "drop_column", "drop column", "Drop the column"),
    Key("t", "t", "target", "target", "Predict this column"),
    Key("a", "a", "settings", "algorithm", "Algorithm, size, pruning, hold-out and the columns' roles"),
    Key("u,ctrl+z", "u", "undo", "undo", "Undo"),
    Key("U,ctrl+y", "U", "redo", "redo", "Redo"),
    Key("ctrl+s", "^s", "save", "save", "Save the table as CSV"),
    Key("N", "N", "new", "new table", "Start an empty table"),
    Key("S", "S", "save_as", "", "Save the table under another name"),
    Key("delete,backspace", "del", "clear", "", "Make the cell blank"),
]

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
