"""Importing this package declares every command."""

from bot.commands import effects, forum  # the first to declare a shared command describes it

# isort: split
from bot.commands import (
    combat,
    cronicas,
    dice,
    help,
    house_rules,
    narrating,
    odds,
    records,
    roster,
    server_data,
    sheet_files,
    sheets,
)

__all__ = [
    "combat",
    "cronicas",
    "dice",
    "effects",
    "forum",
    "help",
    "house_rules",
    "narrating",
    "odds",
    "records",
    "roster",
    "server_data",
    "sheet_files",
    "sheets",
]
