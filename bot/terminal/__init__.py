"""The terminal adapter: `escaramuca mesa`."""
