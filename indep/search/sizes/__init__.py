"""Proofs for every size and every DAG, and counterexamples at one."""
