"""Choosing and making labels."""
