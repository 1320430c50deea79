"""Which files there are, and how rg would treat each."""
