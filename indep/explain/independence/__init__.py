"""What to say of a proof from independences and entropies."""
