"""From raw text to a draft glossary."""
