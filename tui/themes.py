"""treelab's own two themes. Each accent lights the latest step, so it must not pass for a class's colour."""

from textual.theme import Theme

DARK = Theme(
    "treelab-dark",
    primary="#7fb4f5",
    accent="#f7e06e",
    success="#7fd6a4",
    warning="#f5a25c",
    error="#f57f8a",
    foreground="#d9deea",
    background="#14171f",
    surface="#1b1f2a",
    panel="#262c3b",
)
LIGHT = Theme(
    "treelab-light",
    primary="#1f62b8",
    accent="#7a1fa2",
    success="#1b7a48",
    warning="#b04a00",
    error="#b3261e",
    foreground="#1d2330",
    background="#fbfaf7",
    surface="#f1efe9",
    panel="#e2e0d8",
    dark=False,
)
