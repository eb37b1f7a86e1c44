"""The names that writing and reading share, and the rules by which the format grows.

To store something new, add a key and leave VERSION alone:

- Say what a file without the key means. That is how treelab behaved before the key existed, and never today's
  default. An option says so in ADDED_OPTIONS. Any other key says so where it is read, and where the fact was simply
  not kept, it is read as unknown.
- An older treelab skips the keys that it does not know. If it would then answer wrongly, the writer names the key in
  the file's `needs`, and the older treelab refuses the file. Add the name to UNDERSTOOD.

Only a change to what an existing key means raises VERSION, and it comes with a step in migrations.py.
"""

from typing import Any

FORMAT = "treelab"
VERSION = 2
ENDING = ".treelab"

# The rest of a node and of a test follows from these, since nodes are written level by level.
NODE_ARRAYS = ("children", "tests", "blank", "stop", "seed", "manual", "weight", "impurity", "weighted_gain", "value")
# Written only for a tree with monotone constraints.
BAND_ARRAYS = ("floor", "ceiling")
TEST_ARRAYS = ("feature", "kind", "cut", "rest", "flipped", "agreement", "members")

# These concern the machine, and change nothing in a model.
UNSAVED_OPTIONS = ("jobs",)
# The settings that a user may leave to the algorithm. A file also holds what each came to.
OPEN_SETTINGS = ("criterion", "missing", "min_samples_leaf", "max_features", "prune")
# Each option that is newer than version 2, with its value, as JSON, in a file that lacks it. An entry never changes.
ADDED_OPTIONS: dict[str, Any] = {
    # Neither was guessed: a weight was a weight, and rows were dealt one by one.
    "count": "none",
    "group": "none",
    "query": None,
    "time": None,
    "exposure": None,
    "ordinal": None,
    "first_year": None,
    "event": None,
    "cost": None,
    "threshold": None,
    "monotone": None,
    "validation": None,
    "validation_rows": None,
    "test_where": None,
}
# The rules by which the training file was read. A file that does not say was fitted under the first.
FIRST_RULES = 1
READING_RULES = 2
# A criterion that is a Python function is written as {FUNCTION: its name}, and the file then needs this.
FUNCTION = "criterion_function"
# What a file may name in `needs`.
UNDERSTOOD = frozenset([*ADDED_OPTIONS, "reading_rules", FUNCTION])
