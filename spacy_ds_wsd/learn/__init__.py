"""Learners: arrays in, arrays out."""
