"""What `rf hook` does after a client's own search."""
