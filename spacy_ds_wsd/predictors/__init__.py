"""The three ways to score senses: by a prior, by sparse tables and by sense vectors."""
