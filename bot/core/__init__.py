"""What the adapters share: requests, the write path and the background work."""
