"""Searches for distributions in which a claim fails."""
