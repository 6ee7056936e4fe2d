from bot.app import App

__all__ = ["App"]
