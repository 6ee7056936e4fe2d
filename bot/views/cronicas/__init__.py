"""Crônicas in words, menus and pictures."""
