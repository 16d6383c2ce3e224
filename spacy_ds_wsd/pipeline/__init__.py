"""The spaCy component and what it registers."""
