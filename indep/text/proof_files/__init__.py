"""Proof files, exercises and submissions: their lines, labels and citations."""
