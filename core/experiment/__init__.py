"""A table under the user's choices: scores, importances and model files."""
