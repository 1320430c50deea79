"""Compares `rf refs` with compilers, and with rg for bytes and time."""
