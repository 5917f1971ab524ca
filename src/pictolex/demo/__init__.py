"""A synthetic corpus: drawn scenes, captioned in English, German, French and Japanese."""
