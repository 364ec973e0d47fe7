"""What a student hands in: which parts of it are steps, remarks, or a table."""
