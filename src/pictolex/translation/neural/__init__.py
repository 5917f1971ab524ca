"""A small neural translator, steered by the phrase-based decoder."""
