"""What to say of a claim about Gaussians."""
