"""Says what a name in source code refers to, with no build. A resolver reads other files only through a `Project`."""
