"""The one scheduler, and what searches of every subject share."""
