from typing import Any

from bot.views.cronicas.presenter import CronicasPresenter
from bot.views.forum.presenter import ForumPresenter
from bot.views.presenter import Presenter

PRESENTERS: dict[str, Presenter[Any]] = {
    "forum": ForumPresenter(),
    "cronicas": CronicasPresenter(),
}
