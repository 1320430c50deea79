"""Turns flags, config and environment into a checked Request."""
