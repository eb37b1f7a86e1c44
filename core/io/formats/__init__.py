"""A reader for each format, from bytes to a sheet of raw cells."""
