"""The command line: parsing, help, corrections and the standard streams."""
