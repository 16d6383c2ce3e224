"""From raw text to a draft glossary, with no labels."""
