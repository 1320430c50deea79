"""Resolves names in Go."""
