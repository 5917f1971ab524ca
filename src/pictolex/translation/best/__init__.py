"""The system `best`: phrase-based drafts, which a small network rewrites."""
