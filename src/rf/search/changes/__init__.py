"""What changed between two versions of a project, by symbol, and the commits that changed one."""
