"""WordNet senses in other languages."""
