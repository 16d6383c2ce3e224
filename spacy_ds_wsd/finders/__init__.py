"""What counts as a target: a user's terms, or a wordnet's entries."""
