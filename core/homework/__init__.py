"""Exercises to work by hand, and their keys."""
