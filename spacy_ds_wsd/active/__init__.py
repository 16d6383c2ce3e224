"""Active learning: choosing what to label next, and keeping the answers."""
