"""Whether each step of a written proof is one use of its reason. Only reports trust it."""
