"""The search for one node's best split."""
