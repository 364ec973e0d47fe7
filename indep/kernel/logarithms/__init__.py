"""Claims with logarithms, reduced to claims about products and entropies."""
