"""The Agent Plugins package that `rf plugin export` writes."""
