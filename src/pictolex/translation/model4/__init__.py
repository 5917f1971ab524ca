"""Translation with IBM Model 4, the word-based system that the chunk model is measured against."""
