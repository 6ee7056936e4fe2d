"""Fórum's commands, words, controls, sheet form and help."""
