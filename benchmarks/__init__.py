"""Measurements, each run by a workflow in project.yml."""
