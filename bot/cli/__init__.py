"""The command line."""

from bot.cli.arguments import main

__all__ = ["main"]
