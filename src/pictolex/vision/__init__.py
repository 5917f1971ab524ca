"""Grid features from a frozen image encoder, and their cache."""
