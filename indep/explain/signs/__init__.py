"""What to say of a proof about numbers and order."""
