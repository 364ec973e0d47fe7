"""What can be asked, what a rule is, and the walk that checks a proof. It imports no subject."""
