"""The searches. Each module has a VERB: its flags, its rows, how it runs and how it is drawn."""
