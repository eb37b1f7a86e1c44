"""An exercise in growing the tree by hand: its questions, their marking, and the score."""
