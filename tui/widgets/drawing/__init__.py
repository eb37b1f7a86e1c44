"""The tree as boxes and edges, from the top down."""
