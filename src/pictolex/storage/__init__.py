"""Atomic, versioned files, and the digests that tell when they are out of date."""
