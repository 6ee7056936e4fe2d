"""The games, pure: no Discord, database, clock or global randomness."""
