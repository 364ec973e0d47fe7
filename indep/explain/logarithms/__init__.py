"""What to say of proofs with logarithms."""
