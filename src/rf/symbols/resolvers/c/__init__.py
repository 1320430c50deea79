"""The resolver of C and C++."""
