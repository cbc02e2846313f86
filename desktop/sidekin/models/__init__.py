"""One Model protocol, with local and remote implementations."""
