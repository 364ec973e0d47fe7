"""What the searches share to make a numeric instance, and to see where a claim fails in it."""
