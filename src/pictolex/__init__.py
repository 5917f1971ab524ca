"""Bilingual dictionaries from captioned photos, and chunk-based sentence translation."""
