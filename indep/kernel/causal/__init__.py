"""Claims with `do`."""
