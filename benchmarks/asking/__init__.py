"""Asking a language model about the doubtful words."""
