from bot.commanding.request import Caller, Request, Upload

__all__ = ["Caller", "Request", "Upload"]
