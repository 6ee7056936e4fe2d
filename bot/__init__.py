"""Escaramuça: the bot around the rules."""
