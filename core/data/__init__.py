"""Typed columns, and the labelled rows that a tree learns from."""
