"""The spaCy component, its extensions and its registered functions."""
