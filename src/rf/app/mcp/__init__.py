"""The MCP adapter. `tools` and `extra` work without the SDK."""
