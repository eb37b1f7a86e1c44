"""SQLite, DuckDB and PostgreSQL. A file's engine is given a private copy of it, and every engine can only select."""
