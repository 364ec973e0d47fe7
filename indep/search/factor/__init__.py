"""Searches for a split of a model's tables into two groups. None may consult separation."""
