"""The chronicle as one self-contained page: no script, and nothing fetched."""

from base64 import b64encode
from dataclasses import dataclass
from itertools import groupby
from math import ceil

from jinja2 import Environment, PackageLoader, StrictUndefined

from bot.views.chronicle.as_text import byline, round_title
from bot.views.chronicle.passages import Chronicle
from bot.views.markup import Span, date, plain, spans

MOST_BOARDS = 60
CHART_WIDTH, CHART_HEIGHT = 300, 36
PAGES = Environment(
    loader=PackageLoader("bot.views.chronicle", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass
class Line:
    spans: list[Span]
    small: bool


def page(chronicle: Chronicle) -> str:
    sight = chronicle.sight
    passages = chronicle.passages
    presenter = chronicle.presenter

    def lines(markup: str, prose: bool) -> list[Line]:
        rows = (row.removeprefix("> ") if prose else row for row in markup.strip().splitlines())
        return [Line(list(spans(row, chronicle.name_of)), row.startswith("-# ")) for row in rows]

    told = (passage for passage in passages if passage.blocks)
    rounds = [(round_title(n), list(group)) for n, group in groupby(told, lambda p: p.round)]
    sides = list(dict.fromkeys(c.side for c in sight.fight.combatants))
    cast = [
        (c, sides.index(c.side) % 4, plain(presenter.vitals(c, sight)), _curve(chronicle, c.id))
        for c in sight.fight.present
    ]
    return PAGES.get_template("chronicle.html").render(
        fight=sight.fight,
        system=sight.system.title,
        cast=cast,
        rounds=rounds,
        health_title=presenter.health_title,
        width=CHART_WIDTH,
        height=CHART_HEIGHT,
        boards=_boards(chronicle),
        lines=lines,
        byline=byline,
        date=date,
        first=passages[0].at,
        last=passages[-1].at,
        dice=chronicle.record.dice_count,
    )


def _curve(chronicle: Chronicle, combatant: int) -> str:
    """An SVG path: the area under a step for each change."""
    across = CHART_WIDTH / len(chronicle.passages)
    path = ""
    for index, passage in enumerate(chronicle.passages):
        if combatant in passage.health:
            x, y = index * across, CHART_HEIGHT * (1 - passage.health[combatant])
            path += f"H{x:.1f}V{y:.1f}" if path else f"M0 {CHART_HEIGHT}V{y:.1f}"
    return f"{path}H{CHART_WIDTH}V{CHART_HEIGHT}Z"


def _boards(chronicle: Chronicle) -> dict[int, tuple[str, str]]:
    """The last board of each round, by entry; in a long fight, of evenly spaced rounds."""
    drawn = (p for p in chronicle.passages if p.picture and not p.undone)
    last = list({passage.round: passage for passage in drawn}.values())
    chosen = last[:: -max(1, ceil(len(last) / MOST_BOARDS))]
    files = {passage.number: passage.picture.draw() for passage in chosen if passage.picture}
    return {number: (b64encode(file.data).decode(), file.alt) for number, file in files.items()}
