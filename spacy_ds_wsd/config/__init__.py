"""The named configs, and the blocks that a stored model is rebuilt from."""
