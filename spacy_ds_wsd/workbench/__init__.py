"""Choosing, making and checking labels."""
