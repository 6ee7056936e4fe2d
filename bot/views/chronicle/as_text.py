"""History pages and the Markdown export."""

from itertools import groupby

from bot.views.announcement import heading
from bot.views.card import Card, Link, page_buttons
from bot.views.chronicle.passages import Chronicle, Passage
from bot.views.markup import date, escape, portable, relative


def round_title(number: int) -> str:
    return f"Rodada {number}" if number else "Preparação"


def byline(passage: Passage) -> str:
    parts = [f"nº {passage.number}", passage.author]
    if passage.command not in ("", "prazo"):
        parts.append(f"/{passage.command}")
    if passage.undone:
        parts.append("desfeita")
    return " · ".join(parts)


def history_page(chronicle: Chronicle, page: int, pages: int) -> Card:
    record = chronicle.record
    entries = (
        f"-# {escape(byline(each))} · {relative(each.at)}\n{each.markup or '🤫 Em segredo.'}"
        for each in chronicle.passages
    )
    rows = page_buttons(Link("combate historico", fight=record.id), page, pages)
    title = f"{record.fight.name} · Histórico, página {page} de {pages}"
    return Card("\n\n".join(entries), title, rows=rows, private=True)


def markdown(chronicle: Chronicle) -> str:
    sight = chronicle.sight
    vitals = chronicle.presenter.vitals
    parts = [
        f"# {escape(heading(chronicle.presenter, sight.fight))}",
        f"Sistema: {sight.system.title}.",
    ]
    roster = (
        f"- **{escape(c.name)}** ({escape(c.side)}): {vitals(c, sight)}"
        for c in sight.fight.present
    )
    parts.append("\n".join(roster))
    told = (passage for passage in chronicle.passages if passage.blocks)
    for number, passages in groupby(told, lambda passage: passage.round):
        parts.append(f"## {round_title(number)}")
        for passage in passages:
            parts.append(f"*{escape(byline(passage))} · {date(passage.at)}*")
            parts += (portable(text, chronicle.name_of) for _, text in passage.blocks)
    return "\n\n".join(parts) + "\n"
