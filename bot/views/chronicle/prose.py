"""Discord's Markdown, as people write it in a post, for a web page or a Markdown file."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup

Rule = Callable[[StateInline, bool], bool]
EMOJI = re.compile(r"<(a?):(\w{1,32}):([0-9]{1,20})>")
EMOJI_ADDRESS = "https://cdn.discordapp.com/emojis/"
MENTION = re.compile(r"<(@[!&]?|#)[0-9]{1,20}>")
MENTIONED = {"#": "#canal", "@&": "@cargo"}
ADDRESS = re.compile(r"https?://[^\s<>|]*[^\s<>|.,:;!?\"')\]*_~]")
# Looking for a link is slow, so a bracket that does not open `[label](` is passed over as text.
ORDINARY = re.compile(r"(?:(?!https?://)[^\n\\`*_~|\[\]<]|\[(?![^\[\]]*\]\())+")


def _wrapping(pattern: str, tag: str, style: str = "") -> Rule:
    """The pattern's group is read as usual, inside a tag."""
    marks = re.compile(pattern, re.MULTILINE)

    def rule(state: StateInline, silent: bool) -> bool:
        end = state.posMax
        if silent or not (match := marks.match(state.src, state.pos, end)):
            return False
        opening = state.push("wrap_open", tag, 1)
        if style:
            opening.attrs = (
                {"class": style, "tabindex": "0"} if style == "spoiler" else {"class": style}
            )
        state.pos, state.posMax = match.span(1)
        state.md.inline.tokenize(state)
        state.push("wrap_close", tag, -1)
        state.pos = match.end()
        state.posMax = end
        return True

    return rule


def _text(state: StateInline, silent: bool) -> bool:
    match = ORDINARY.match(state.src, state.pos, state.posMax)
    if match and not silent:
        state.pending += match[0]
    if match:
        state.pos = match.end()
    return bool(match)


def _references(state: StateInline, silent: bool) -> bool:
    """A server's emoji, a mention, or an address written out."""
    where = state.src, state.pos, state.posMax
    match = EMOJI.match(*where) or MENTION.match(*where) or ADDRESS.match(*where)
    if match is None:
        return False
    state.pos = match.end()
    if silent:
        return True
    if match.re is EMOJI:
        address = f"{EMOJI_ADDRESS}{match[3]}.{'gif' if match[1] else 'png'}"
        state.push("emoji", "img", 0).attrs = {
            "class": "emoji",
            "src": address,
            "alt": f":{match[2]}:",
        }
    elif match.re is MENTION:
        state.pending += MENTIONED.get(match[1], "@alguém")
    elif state.linkLevel:
        state.pending += match[0]
    else:
        state.push("link_open", "a", 1).attrs = {"href": match[0]}
        state.pending += match[0]
        state.push("link_close", "a", -1)
    return True


class _Reader(MarkdownIt):
    """It reads a post as one run of text, as Discord does: a spoiler may span paragraphs."""

    def __init__(self) -> None:
        super().__init__("zero", {"breaks": True})
        self.enable(
            ["newline", "escape", "backticks", "strikethrough", "emphasis", "link", "autolink"]
        )
        rules = self.inline.ruler
        rules.at("text", _text)
        rules.before("text", "long quote", _wrapping(r"^>>> ([\s\S]*)", "blockquote"))
        rules.before("text", "quote", _wrapping(r"^> (.*)\n?", "blockquote"))
        rules.before("text", "heading", _wrapping(r"^#{1,3} (.+)\n?", "h4"))
        rules.before("text", "small", _wrapping(r"^-# (.+)", "small"))
        rules.after("text", "spoiler", _wrapping(r"\|\|([\s\S]+?)\|\|", "span", "spoiler"))
        rules.after("text", "underline", _wrapping(r"__([\s\S]+?)__(?!_)", "u"))
        rules.after("text", "references", _references)

    def validateLink(self, url: str) -> bool:
        return url.startswith(("https://", "http://"))


_READER = _Reader()


def as_html(text: str) -> Markup:
    return Markup(_READER.renderInline(text))


def as_markdown(text: str) -> str:
    """Quoted, so that nothing in it runs on; and with no HTML, picture or link but to the web."""
    text = MENTION.sub(lambda match: MENTIONED.get(match[1], "@alguém"), EMOJI.sub(r":\2:", text))
    text = re.sub(r"\](?=\((?!https?://)|:)", r"] ", text).replace("![", "! [").replace("<", "&lt;")
    return "\n".join(f"> {line}  " if line else ">" for line in text.splitlines())
