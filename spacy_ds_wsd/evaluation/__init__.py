"""Metrics, cross-validation and the papers' protocols."""
