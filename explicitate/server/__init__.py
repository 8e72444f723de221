"""HTTP with the review page, and MCP: thin shells over the public API."""
