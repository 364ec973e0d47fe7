"""A spelling checker for probability: each formula of a document, with what can be said of it."""
