"""Crônicas' commands, words, controls, board, sheet form and help."""
