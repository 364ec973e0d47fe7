"""Proofs for every size, and refutations at one."""
