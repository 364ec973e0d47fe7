"""What to say and to draw of a graph."""
