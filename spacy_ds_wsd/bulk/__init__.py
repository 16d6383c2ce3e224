"""Tagging many texts: on local processes or on Ray."""
