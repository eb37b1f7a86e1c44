"""From a file or a DataFrame to typed columns, and to the rows that a tree learns from."""
