"""What to say of a proof by expanding polynomials."""
