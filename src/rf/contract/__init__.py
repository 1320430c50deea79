"""The tables that rf runs on and publishes: verbs, flags, filters, codes, limits and schemas."""

TOOL_VERSION = "0.2.0"
CONTRACT_VERSION = 2
