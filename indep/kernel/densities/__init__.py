"""Rules for questions with continuous variables. What those mean is in core/integrals.py."""
