"""Equalities of probability expressions, from the laws of probability and from independences."""
