"""WordNet."""
