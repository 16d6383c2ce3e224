"""From a target's context to features."""
