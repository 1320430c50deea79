"""The ways in: the command line, the totality wrapper, MCP, the watcher and the plugin."""
