"""What every verdict says, whatever its subject."""
