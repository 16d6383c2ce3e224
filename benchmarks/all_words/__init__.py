"""WordNet senses for all the words of a text."""
