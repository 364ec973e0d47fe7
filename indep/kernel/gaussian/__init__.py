"""Claims about jointly Gaussian variables."""
