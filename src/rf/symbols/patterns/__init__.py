"""ast-grep patterns, for `rf syntax`."""
