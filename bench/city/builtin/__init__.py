"""Built-in cities: a manifest each, and the code that reads its sources."""
