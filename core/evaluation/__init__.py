"""Scores and importances."""
