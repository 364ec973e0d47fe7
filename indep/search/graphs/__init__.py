"""Searches about how a graph stands to a model, and for graphs that fit one."""
