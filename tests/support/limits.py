"""Discord's documented limits on a message, which neither discord.py nor simcord checks whole."""


def length(text):
    return len((text or "").encode("utf-16-le")) // 2


def check_message(body):
    embeds, rows = body.get("embeds") or [], body.get("components") or []
    assert length(body.get("content")) <= 2000
    assert all(
        length(e.get("title")) <= 256 and length(e.get("description")) <= 4096 for e in embeds
    )
    texts = (
        [
            e.get("title"),
            e.get("description"),
            e.get("author", {}).get("name"),
            e.get("footer", {}).get("text"),
        ]
        for e in embeds
    )
    assert len(embeds) <= 10 and sum(length(text) for each in texts for text in each) <= 6000
    assert len(rows) <= 5 and all(1 <= len(row["components"]) <= 5 for row in rows)
    controls = [control for row in rows for control in row["components"]]
    assert len({control["custom_id"] for control in controls}) == len(controls)
    for control in controls:
        assert length(control["custom_id"]) <= 100 and length(control.get("label")) <= 80
        assert length(control.get("placeholder")) <= 150
        if "options" in control:
            values = [option["value"] for option in control["options"]]
            assert 1 <= len(values) == len(set(values)) <= 25
            assert all(
                length(o.get(key)) <= 100
                for o in control["options"]
                for key in ("label", "value", "description")
            )
