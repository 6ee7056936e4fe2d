"""The games that the bot plays."""

from bot.games.cronicas.game import GAME as CRONICAS
from bot.games.forum.game import GAME as FORUM

GAMES = (FORUM, CRONICAS)
