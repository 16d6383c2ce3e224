"""A fitted model: its ensemble, its decisions and its files."""
