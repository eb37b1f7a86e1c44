"""Growing a tree from a dataset."""
