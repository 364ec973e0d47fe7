"""Proofs of claims with logarithms."""
