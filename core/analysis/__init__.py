"""The numbers behind a node: its candidates, gain table and split curves."""
