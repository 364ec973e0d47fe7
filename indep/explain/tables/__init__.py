"""What to say of a counterexample's numbers."""
