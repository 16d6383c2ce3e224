"""Learning how far the named configs trust each source, across terms and data sets."""
