"""Statistics and tables: pure functions of results."""
