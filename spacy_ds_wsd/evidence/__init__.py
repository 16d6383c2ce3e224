"""Mass functions, and the rules that combine them and decide on them."""
