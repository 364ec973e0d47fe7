"""The search that computes a claim in the entries of a model's tables."""
