"""A table that the user types, pastes or edits, and the tree that follows it."""
