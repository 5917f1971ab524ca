"""Back-off n-gram language models: estimated, scored, and exchanged as ARPA files."""
