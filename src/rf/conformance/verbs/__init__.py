"""The verbs of the conformance kit."""
