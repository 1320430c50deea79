"""What lies on disk and in git: the walk, ignore rules, formats and masks."""
