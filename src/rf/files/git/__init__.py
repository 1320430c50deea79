"""Reads git's repositories and checkouts."""
