"""Finds what must not be shown of a file's text."""
