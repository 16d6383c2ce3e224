"""The `ds-wsd` command."""
