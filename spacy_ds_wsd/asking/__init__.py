"""Asking a language model, or any other function, which sense is meant."""
