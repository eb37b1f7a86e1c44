"""The main screen, and the dialogs and views that open over it."""
