"""The story of a fight, kept: history pages and the three exports."""
