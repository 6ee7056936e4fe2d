"""Rule files: reading one, checking it, and the shipped models."""
