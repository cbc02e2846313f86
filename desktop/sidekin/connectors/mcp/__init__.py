"""Tools from MCP servers. `session` and `process` import the SDK, so they load on first use."""
