"""Finding code without its name: what `rf about` ranks, and what `rf map` draws."""
