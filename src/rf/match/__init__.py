"""What is looked for: a regex, a file name or a syntax pattern."""
