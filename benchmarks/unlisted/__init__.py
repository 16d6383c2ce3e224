"""Saying that none of the listed senses is meant."""
