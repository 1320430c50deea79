"""Warm search: a resident process that knows which files can't match. Every answer is still read from disk."""
