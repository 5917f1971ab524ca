"""From aligned text, or a lexicon alone, to translated sentences."""
