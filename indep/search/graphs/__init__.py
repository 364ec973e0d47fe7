"""Searches about how a graph stands to a model."""
