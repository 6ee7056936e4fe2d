from bot.commands.forum import moves, odds, setup

__all__ = ["moves", "odds", "setup"]
