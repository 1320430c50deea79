"""What every package shares: types, flags, codes and limits. Nothing here does I/O."""

TOOL_VERSION = "0.3.0"
CONTRACT_VERSION = 2
