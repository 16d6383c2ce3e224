"""Terms with many labels."""
