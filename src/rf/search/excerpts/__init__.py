"""The second pass: the lines, symbols and ranges that an answer shows, masked."""
