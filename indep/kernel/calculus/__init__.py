"""Equations by the laws of probability, one move at a time."""
