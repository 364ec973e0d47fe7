"""Claims about fixed states and order, as conditions on the signs of polynomials."""
