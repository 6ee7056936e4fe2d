from typing import Any

from bot.sheets.cronicas import CronicasForm
from bot.sheets.form import SheetForm
from bot.sheets.forum import ForumForm

FORMS: dict[str, SheetForm[Any]] = {"forum": ForumForm(), "cronicas": CronicasForm()}
COLUMNS = [
    "sistema",
    "nome",
    *dict.fromkeys(name for form in FORMS.values() for name in (*form.columns, form.parts)),
]
