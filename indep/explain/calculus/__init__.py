"""What to say of a proof by the laws of probability."""
