"""What the other languages share: calibration, and the table in the docs."""
