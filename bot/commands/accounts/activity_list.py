"""This module draws the private card of /atividade: what each pays, and when it is next due."""

from bot.commands.accounts.doer import Doer
from bot.storage import rewards
from bot.views.activities import limit_in_words, pay_in_words
from bot.views.card import Card, Choice, Link, Menu
from bot.views.markup import bold, count, escape, relative
from rules.refusal import Refusal
from rules.table.activities import Activity
from rules.text.names import shorten

ROOM_FOR_TEXT = 300


async def card(doer: Doer) -> Card:
    """Return the card, whose menu has the activities that the character can do now."""
    context = doer.context
    ungraded = await rewards.ungraded(doer.tx, context.request.guild_id, context.caller.id)
    lines = []
    choices = []
    causes = []
    for activity in doer.activities:
        facts = _terms(activity)
        try:
            pay = pay_of(doer, activity)
        except Refusal as cause:
            causes.append(f"❗ {escape(str(cause))}")
            mark = "❗"
        else:
            facts.insert(0, escape(pay))
            if due := await doer.next_due(activity):
                facts.append(f"a próxima fica livre {relative(due)}")
                mark = "⏳"
            else:
                choices.append(
                    Choice.of(activity.name, activity.key, doer.offer(activity), hint=pay)
                )
                mark = "✅"
        if waiting := ungraded.count(activity.key):
            facts.append(f"{count(waiting, 'sua espera', 'suas esperam')} nota")
        lines.append(" · ".join([f"{mark} {bold(activity.name)}", *facts]))
        if activity.text:
            lines.append(f"-# {escape(shorten(activity.text, ROOM_FOR_TEXT))}")
    lines += dict.fromkeys(causes)
    if any(activity.limit for activity in doer.activities):
        lines.append("-# Cada limite é por pessoa, somando todos os seus personagens.")
    link = Link("atividade", {"personagem": f"#{doer.character.id}", "nome": "", "oferta": ""})
    rows = [Menu("Fazer…", link, choices)] if choices else []
    return Card("\n".join(lines), f"Atividades de {doer.character.name}", rows=rows, private=True)


def pay_of(doer: Doer, activity: Activity) -> str:
    """Say in plain text what it pays. For one that is graded, that is at the top grade."""
    changes = doer.gains(activity, activity.top_grade or 0)
    pay = pay_in_words(changes, doer.books.labels, rests=activity.rests)
    return f"{pay}, com nota {activity.top_grade}" if activity.top_grade else pay


def _terms(activity: Activity) -> list[str]:
    terms = []
    if activity.fewest_words:
        terms.append(f"texto de {count(activity.fewest_words, 'palavra')} ou mais")
    if activity.limit:
        terms.append(limit_in_words(activity.limit))
    return terms
