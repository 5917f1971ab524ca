"""Translation with no parallel text: a lexicon, and back-translation of each language."""
