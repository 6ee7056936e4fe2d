"""This module charts the odds of a roll for `/chances`, as a picture or as text."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from bot.views.card import File
from bot.views.markup import number, percent
from rules.dice.distributions import Odds
from rules.dice.expression import Number

MOST_BARS = 40
TAIL = Fraction(1, 10_000)  # The bars dropped from one end add up to no more than this chance.
WIDTH, HEIGHT, MARGIN, FONT_SIZE = 900, 420, 50, 30
BACKGROUND, LETTERS, BAR, SUCCESS = "#26211c", "#f3e9d7", "#5b9bd5", "#f6a623"


class Bar(NamedTuple):
    start: Number  # This is the lowest total that the bar holds.
    chance: Fraction
    success: Fraction = Fraction(0)  # This much of its chance is of totals that succeed.


def _without_tails(bars: list[Bar]) -> list[Bar]:
    """Drop the bars at either end that are too low to see, since they would squeeze the rest."""
    kept = []
    before = Fraction(0)
    for bar in bars:
        if before + bar.chance > TAIL and before < 1 - TAIL:
            kept.append(bar)
        before += bar.chance
    return kept


@dataclass(frozen=True)
class Histogram:
    bars: tuple[Bar, ...]
    step: Number | None  # A bar holds this many totals. It is None if each has its own bar.

    @classmethod
    def of(cls, odds: Odds) -> "Histogram":
        """Give each total a bar, or group neighbouring totals if there are too many."""
        whole_weight = sum(odds.weights.values())
        bars = []
        for total, weight in odds.weights.items():
            chance = Fraction(weight, whole_weight)
            bars.append(Bar(total, chance, chance if total in odds.successes else Fraction(0)))
        if len(bars) > MOST_BARS:
            bars = _without_tails(bars)
        if len(bars) <= MOST_BARS:
            return cls(tuple(bars), None)
        totals = [bar.start for bar in bars]
        low, high = min(totals), max(totals)
        step = ceil(Fraction(high - low + 1, MOST_BARS))
        weights = Counter[int]()
        succeeding = Counter[int]()
        for total in totals:
            place = (total - low) // step
            weights[place] += odds.weights[total]
            if total in odds.successes:
                succeeding[place] += odds.weights[total]
        grouped = []
        for place in range(max(weights) + 1):
            chance = Fraction(weights[place], whole_weight)
            success = Fraction(succeeding[place], whole_weight)
            grouped.append(Bar(low + place * step, chance, success))
        return cls(tuple(grouped), step)

    @property
    def title(self) -> str:
        """Say what the orange means or, if there is none, how likely the tallest bar is."""
        grouping = f" (de {number(self.step)} em {number(self.step)})" if self.step else ""
        if any(bar.success for bar in self.bars):
            return f"Totais{grouping}: os sucessos estão em laranja"
        top = max(bar.chance for bar in self.bars)
        tallest = [bar for bar in self.bars if bar.chance == top]
        if len(tallest) > 1:
            return f"Barras mais altas{grouping}: {percent(top)} cada"
        return f"Barra mais alta{grouping}: {number(tallest[0].start)[:20]}, com {percent(top)}"

    def as_text(self) -> str:
        top = max(bar.chance for bar in self.bars)
        return "\n".join(
            f"{number(bar.start):>8} {'█' * round(30 * bar.chance / top)} {percent(bar.chance)}"
            for bar in self.bars
        )

    def draw(self) -> File:
        from PIL import Image, ImageDraw  # Pillow is loaded only when a picture is drawn.

        from bot.views import lettering

        image = Image.new("RGB", (WIDTH, HEIGHT), BACKGROUND)
        pen = ImageDraw.Draw(image)
        floor = HEIGHT - MARGIN - 10
        top = max(bar.chance for bar in self.bars)
        slot = (WIDTH - 2 * MARGIN) / len(self.bars)
        labels = [number(bar.start)[:12] for bar in self.bars]
        bars_per_label = ceil((max(map(len, labels)) + 1) * FONT_SIZE * 0.6 / slot)
        for place, bar in enumerate(self.bars):
            left = MARGIN + place * slot
            for chance, colour in (bar.chance, BAR), (bar.success, SUCCESS):
                height = float(chance / top) * (floor - MARGIN - 20)
                box = left + slot * 0.1, floor - height, left + slot * 0.9, floor
                if chance:
                    pen.rectangle(box, colour)
            if place % bars_per_label == 0:
                under_the_bar = left + slot / 2, floor + FONT_SIZE
                lettering.write(image, labels[place], under_the_bar, FONT_SIZE, LETTERS)
        title = self.title
        lettering.write(image, title, (MARGIN, MARGIN * 0.7), FONT_SIZE, LETTERS, align=0)
        return File("chances.png", lettering.encode(image), f"Histograma. {title}.")
