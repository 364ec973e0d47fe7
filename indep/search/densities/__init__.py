"""Proofs and counterexamples for densities and for means."""
