"""A fitted tree or forest, and how it is made."""
