from bot.commands.cronicas import board, moves, odds, setup

__all__ = ["board", "moves", "odds", "setup"]
