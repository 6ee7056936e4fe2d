"""Dice: where they come from, their notation, rolling and odds."""
