"""Deciding what a column's cells mean: numbers, dates, categories and blanks."""
