"""Few labels and raw text, as in Niu, Ji and Tan (2005)."""
