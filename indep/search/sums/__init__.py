"""Searches for a factorization in whose tables an equation is an identity."""
