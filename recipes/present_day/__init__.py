"""Model-labelled data for present-day English, and the tools that make it."""
