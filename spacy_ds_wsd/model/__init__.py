"""Targets, fitting, fusion and storage."""
