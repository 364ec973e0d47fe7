"""What to say of a claim with `do`."""
