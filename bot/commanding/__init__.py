"""From a request to a saved entry: options, commands, the registry and the write path."""
