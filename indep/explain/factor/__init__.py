"""What to say of a proof on a model's tables."""
