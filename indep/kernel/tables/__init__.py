"""Exact evaluation of a claim in one distribution, which is how a counterexample is checked."""
