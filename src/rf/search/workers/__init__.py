"""Runs a job on several processes."""
