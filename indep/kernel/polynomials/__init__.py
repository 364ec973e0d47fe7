"""Claims computed in the entries of a model's tables, as rational functions."""
