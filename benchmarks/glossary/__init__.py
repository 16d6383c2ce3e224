"""Terms with a glossary, and few labels or none."""
