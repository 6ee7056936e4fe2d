import hmac
from collections import Counter

from rules.dice import verifiable
from rules.dice.verifiable import SeededDice, derive

SEED = "00" * 31 + "01"


def test_a_die_follows_the_published_recipe():
    digest = hmac.new(bytes.fromhex(SEED), b"123:7:20:0", "sha256").hexdigest()
    assert derive(SEED, "123", 7, 20) == int(digest, 16) % 20 + 1


def test_a_draw_that_would_favour_low_faces_is_made_again(monkeypatch):
    draws = iter([b"\xff" * 32, (10).to_bytes(32)])
    monkeypatch.setattr(verifiable.hmac, "digest", lambda *_: next(draws))
    assert derive(SEED, "1", 0, 6) == 10 % 6 + 1


def test_faces_come_evenly():
    dice = SeededDice(SEED, "1", 0)
    seen = Counter(dice(6) for _ in range(6000))
    assert sorted(seen) == [1, 2, 3, 4, 5, 6]
    assert sum((n - 1000) ** 2 / 1000 for n in seen.values()) < 20.5  # chi-squared, p = 0.001
