"""Searches git's past."""
