"""SQLite and DuckDB. An engine is given a private copy of the data, and can only select from it."""
