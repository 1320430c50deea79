"""Things that have bytes to search."""
