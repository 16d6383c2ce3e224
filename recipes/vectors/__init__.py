"""Making the static English vectors that `default` compares contexts and definitions with."""
