class HostError(Exception):
    """Something that the host must mend. The message is one plain pt-BR sentence or two."""
