"""What to say of an identity between sums of products."""
