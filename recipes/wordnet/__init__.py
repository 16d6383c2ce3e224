"""Building the English all-words models from SemCor and WordNet."""
