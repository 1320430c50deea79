"""Who uses a symbol, and what it calls: runs the resolvers over the files that a search finds."""
