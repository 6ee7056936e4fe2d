from bot.commanding.game import Game
from bot.games.cronicas import board, help, moves, odds, setup
from bot.games.cronicas.posting import POSTING
from bot.games.cronicas.presenter import PRESENTER
from bot.games.cronicas.sample import SAMPLE
from bot.games.cronicas.sheet_form import FORM
from rules.cronicas.system import CRONICAS

GAME = Game(
    system=CRONICAS,
    presenter=PRESENTER,
    form=FORM,
    posting=POSTING,
    commands=(moves.commands, board.commands, setup.commands),
    help=help.TOPICS,
    sample=SAMPLE,
    opening=setup.settings,
    odds=odds.cronicas_odds,
)
