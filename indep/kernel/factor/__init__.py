"""Independences that follow from how a model's tables fall into two groups."""
