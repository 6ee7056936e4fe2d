"""Fórum: initiative, and attack against defence or dodge."""
