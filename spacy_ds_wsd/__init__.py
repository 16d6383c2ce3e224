"""Word sense disambiguation for spaCy, with Dempster-Shafer uncertainty."""
