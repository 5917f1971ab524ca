"""Reading a finished run: lookups, comparisons, exports, and the captioner on new photos."""
