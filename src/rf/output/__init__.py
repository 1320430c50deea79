"""Turning what a search found into an answer. No module here reads a file."""
