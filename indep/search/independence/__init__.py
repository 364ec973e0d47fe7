"""Whether independences and entropies imply another: proofs, counterexamples and closures."""
