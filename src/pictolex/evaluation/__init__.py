"""Scores against references. No other package reads gold data."""
