"""The resolver of Java."""
