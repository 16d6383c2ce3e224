"""From records and a lexicon to a model."""
