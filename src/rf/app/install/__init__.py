"""What `rf install` writes in the settings of an agent's client."""
