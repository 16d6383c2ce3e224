"""Sources for all of WordNet, where most senses have few examples or none."""
