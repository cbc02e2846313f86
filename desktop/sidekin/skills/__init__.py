"""Skills in the Agent Skills format: finding, reading and installing them."""
