"""Python: scopes, imports and the types that annotations and assignments give."""
