"""Reading glossaries as people publish them."""
