"""Phrase-based translation: a table of phrase pairs, and a beam search over them."""
