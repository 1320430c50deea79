"""The verbs that are about rf itself."""
