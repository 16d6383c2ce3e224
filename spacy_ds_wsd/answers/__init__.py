"""Using the answers: what a sense means, how senses relate, and answers as plain data."""
