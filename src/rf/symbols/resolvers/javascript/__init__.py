"""Resolves names in JavaScript and TypeScript."""
