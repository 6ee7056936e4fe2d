"""Crônicas' Combate Resumido: d6 pools on a chessboard."""
