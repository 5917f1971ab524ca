"""The two-stage beam search that decodes both Model 4 and the chunk model."""
