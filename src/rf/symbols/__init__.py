"""Names the functions, classes and other symbols in source code. Bytes in, values out: no I/O."""
