"""Compose a vector for an unknown word, from its spelling."""
