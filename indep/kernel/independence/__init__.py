"""Independences from others: by the axioms, and by inequalities between entropies."""
