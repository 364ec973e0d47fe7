"""What to say of densities."""
