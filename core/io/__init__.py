"""From a file or a DataFrame to typed columns with roles, and back to a file."""
