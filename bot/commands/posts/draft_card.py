"""`DraftEditor` keeps a draft up to date with its fight, and draws its private card."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from bot.commands.fights import desk
from bot.commands.posts import set_aside
from bot.commands.posts.calling import call_only
from bot.commands.posts.checking import MOST_LISTED, Checked, listed, read
from bot.commands.posts.draft_menus import FIRST_PAGES, Page, paged_menu
from bot.commands.posts.public_refusals import hides_something
from bot.commands.posts.step import Submission
from bot.commands.posts.suggesting import Suggester
from bot.commands.posts.whole_check import PostChecker
from bot.dispatch import lookup
from bot.dispatch.game import Game
from bot.dispatch.posting import AnyDrafting, Drafting, DraftMenu, Pick
from bot.dispatch.request import Caller
from bot.dispatch.voice import speakers
from bot.reading.brackets import MAX_ACTIONS, Reading
from bot.reading.scanning import ONLY_PROSE
from bot.storage.drafts import Draft, Suggestion
from bot.storage.fights import Record
from bot.views import glossary, turns
from bot.views.announcement import heading
from bot.views.card import (
    MAX_BUTTONS,
    MAX_ROWS,
    Button,
    Card,
    Link,
    Part,
    Row,
    Section,
    Speech,
    given,
)
from bot.views.markup import bold, escape
from bot.views.presenter import Offer
from rules.refusal import Refusal
from rules.table import skill_checks
from rules.table.fight import Combatant, Person
from rules.table.move import Move
from rules.table.secrecy import Sight
from rules.table.system import Play, no_dice
from rules.text.lists import listing
from rules.text.names import shorten

NOT_YET_OUT = "📖 Nada saiu ainda. Confira o que entendi, e toque em **Publicar**."
MOST_QUOTED = 5


@dataclass
class DraftEditor:
    """An editor holds one person's draft. It sees the fight as that person may, and has no dice.

    `notes` gathers the warnings that the card will show.
    """

    game: Game
    record: Record
    person: Person
    draft: Draft
    saved_rolls: dict[str, str] = field(default_factory=dict)
    just_read: Suggestion | None = None  # If it is given, the prose is not read again.
    notes: list[str] = field(default_factory=list)
    shows_its_post: bool = False  # The card that it drew is the one that has the draft's prose.

    def __post_init__(self) -> None:
        self.posting = self.game.posting
        self.sight = Sight.of(self.game.system, self.record.fight, self.person)
        self.play = Play(self.game.system, self.sight.fight, no_dice, actor=self.person)
        self.own: list[Combatant] = [
            c for c in lookup.controlled(self.sight.fight, self.person) if c.can_act
        ]
        if self.draft.fight_id != self.record.id:  # Only the writing outlives a fight.
            self.draft.move_to(self.record.id)
        self.checked = Checked(self.posting, self.play)
        self._forget_wrong_names()
        self.bring_up_to_date()

    def _forget_wrong_names(self) -> None:
        """Drop a `como` or a `chamar` that would refuse the post, since no control changes them."""
        draft, fight = self.draft, self.sight.fight
        try:
            if draft.enclosed.como and (self.sight.narrator or fight.only_plays(self.person)):
                speakers(fight, Caller(self.person, ""), draft.enclosed.como)
        except Refusal as cause:
            self.notes.append(f"{cause} O post sai em seu nome.")
            draft.enclosed = replace(draft.enclosed, como="")
            self.just_read = None  # It was read as that combatant's.
        try:
            if draft.enclosed.chamar:
                call_only(self.play.rehearsal(), draft.enclosed.chamar, or_fallen=True)
        except Refusal as cause:
            self.notes.append(f"{cause} O post sai sem a opção chamar.")
            draft.enclosed = replace(draft.enclosed, chamar="")

    @property
    def is_fighting(self) -> bool:
        """Say whether the author has somebody who can act in a fight that is under way."""
        return bool(self.own) and not self.sight.fight.between_fights

    def bring_up_to_date(self) -> None:
        """Drop the moves that are no longer legal, and propose others, from the prose if it can."""
        draft = self.draft
        if draft.suggestion and draft.suggestion.is_taken_over:
            self._drop_what_is_illegal()
            self._note_what_is_shown()
            return
        if draft.suggestion:
            draft.moves, draft.repeated, draft.suggestion = draft.picks, [], None
        if not draft.touched:
            proposed = (
                self.posting.proposal(self._drafting(), draft.last) if self.is_fighting else []
            )
            draft.moves = draft.repeated = self._in_slots(proposed)
        if self._prose_has_actions():
            draft.moves = draft.picks
        self._drop_what_is_illegal()
        self._read_the_prose()

    def _read_the_prose(self) -> None:
        """Put what the prose suggests in the place of any moves that were only proposed."""
        draft = self.draft
        if not draft.prose:
            return
        with suppress(Refusal):  # The listing tells of it.
            como = draft.enclosed.como or None
            suggester = Suggester(self.posting, self.sight, self._reading, como, draft.picks)
            draft.suggestion = self.just_read or suggester.suggest()
        if draft.suggestion:
            suggested = [read.move for read in draft.suggestion.moves]
            draft.moves = self._in_slots([*draft.picks, *suggested])
            draft.repeated = suggested

    def _take_over(self) -> None:
        """Make the suggested moves the draft's own, since its author is now changing them."""
        draft = self.draft
        if draft.suggestion:
            draft.suggestion = Suggestion([], draft.suggestion.brackets, is_taken_over=True)

    def _note_what_is_shown(self) -> None:
        """Keep a changed reading's labels, so that Publicar can tell if they still hold."""
        draft = self.draft
        if draft.suggestion:
            with suppress(Refusal):  # The listing tells of prose that cannot be read.
                labels = Submission.of(draft).labels(self.posting, self.sight, self._reading)
                draft.suggestion = replace(draft.suggestion, labels=labels)

    def _prose_has_actions(self) -> bool:
        """Say whether the prose has moves of its own.

        Prose that cannot be read is taken to have some.
        """
        if not self.draft.prose:
            return False
        try:
            return len(self._reading.brackets) > len(self._reading.rolls)
        except Refusal:
            return True

    @cached_property
    def _reading(self) -> Reading:
        prose = self.draft.prose
        return read(self.posting, self.sight.fight, self.person, prose, self.saved_rolls)

    def _in_slots(self, moves: Sequence[Move]) -> list[Move]:
        """Return the moves in the order in which the game plays them."""
        return sorted(moves, key=lambda move: self._slot(move))

    def _slot(self, move: Move) -> int:
        """Return the move's slot. One that belongs to no game, such as a test, goes last."""
        return self.posting.slots.get(move.name, len(self.posting.slots))

    def _drop_what_is_illegal(self) -> None:
        """Keep the moves that are legal, and leave their plan in `checked`."""
        draft = self.draft
        self.checked = Checked(self.posting, self.play)
        legal: list[Move] = []
        for move in draft.moves[:MAX_ACTIONS]:
            try:
                if self.checked.add(move):
                    legal.append(move)
            except Refusal as cause:
                if draft.suggestion or move not in draft.repeated:
                    self.notes.append(f"Uma ação saiu do rascunho. {cause}")
                # A plan is of no further use after a refusal, so it is made again.
                self.checked = Checked(self.posting, self.play)
                for each in legal:
                    self.checked.add(each)
        draft.moves = legal
        draft.repeated = [move for move in legal if move in draft.repeated]

    def _actor(self) -> Combatant:
        """Return the combatant that the menus are for.

        That is the one that was picked, or else the next that is awaited and has no main move yet.
        """
        draft = self.draft
        main = (m for m in draft.moves if self._slot(m) == self.posting.main_slot)
        have_a_main_move = {move.options["como"] for move in main if move not in draft.repeated}
        awaited = {demand.combatant for demand in self.sight.demands}

        def rank(c: Combatant) -> tuple[bool, bool, bool, bool]:
            is_awaited = c.id in awaited
            plays_by_itself = c.summoning is not None and not is_awaited
            has_moved = f"#{c.id}" in have_a_main_move
            return c.id != draft.actor, plays_by_itself, has_moved, not is_awaited

        return min(self.own, key=rank)

    def _drafting(self) -> AnyDrafting:
        draft = self.draft
        moves = [move for move in draft.moves if self._is_the_games(move)]
        repeated = [move for move in draft.repeated if move in moves]
        return Drafting(self.play, self.sight, self.own, self._actor(), moves, repeated)

    def _is_the_games(self, move: Move) -> bool:
        """Say whether the game's own plan makes the move, so that its menus must allow for it."""
        return not self.checked.plan.is_shared(move)

    def pick(self, move: Move) -> None:
        """Add a picked move, or take one out if the pick is `tirar`.

        A new move replaces any of its kind that was only proposed.
        """
        draft = self.draft
        if not self.own:
            return
        if move.name == "tirar":
            place = int(move.options["lugar"])
            self.set_moves(draft.moves[:place] + draft.moves[place + 1 :])
            return
        draft.moves = [each for each in draft.moves if not self._gives_way(each, move)]
        draft.repeated = [each for each in draft.repeated if each in draft.moves]
        shared = [each for each in draft.moves if not self._is_the_games(each)]
        self.set_moves([*self.posting.with_pick(self._drafting(), move), *shared])

    def _gives_way(self, held: Move, picked: Move) -> bool:
        """Say whether the `picked` move replaces one that the draft holds.

        It does if that one was proposed and not picked, and has the same slot and actor. Of the
        moves that were read in the prose, only a main one of the same verb does.
        """
        if held not in self.draft.repeated:
            return False
        if picked.options.get("como") not in ("todos", held.options["como"]):
            return False
        if self.draft.suggestion:
            return held.name == picked.name and self._slot(held) == self.posting.main_slot
        return self._slot(held) == self.posting.slots.get(picked.name)

    def set_moves(self, moves: Sequence[Move]) -> None:
        self._take_over()
        self.draft.moves = self._in_slots(moves)
        self.draft.touched = True
        self._drop_what_is_illegal()
        self._note_what_is_shown()

    def _link(self, command: str, **options: str) -> Link:
        return Link(f"rascunho {command}", options, self.record.id)

    def card(self, turned: Page = FIRST_PAGES) -> Card:
        """Return the draft's card. `turned` says which menu shows a later page."""
        draft = self.draft
        questions = self._questions()
        whole = self._whole_post()
        lines = [*self._situation(), "", *self._listing(whole), *self._about_the_reading()]
        lines += (f"\n❗ {escape(note)}" for note in dict.fromkeys(self.notes[:3]))
        title = f"Rascunho · {heading(self.game.presenter, self.sight.fight)}"
        told = "\n".join(lines).strip()
        is_first_post = self.own and not draft.last
        terms = self._terms_used(told, questions) if is_first_post else {}
        parts: list[Part] = [Section(told, title, "notice")]
        self.shows_its_post = True
        if draft.prose or draft.picture:
            parts.append(Speech(self._prose_heading(), draft.prose))
        if draft.set_aside:
            parts.append(set_aside.newest(draft))
        menus = [
            *self._first_menu("escolher", turned, self._removals(whole) + self._picture_removal()),
            *self._menus("escolher", questions, turned),
        ]
        scene_rows = self._scene_rows()
        room = MAX_ROWS - len(menus) - len(scene_rows)
        has_no_desk = self.sight.narrator and room == 1
        if self.sight.narrator and not has_no_desk:
            menus.append(desk.menu(self.sight.fight, self.record.id))
            room -= 1
        actor = self._actor().id if self.own else None
        return Card(
            lead=NOT_YET_OUT if draft.suggestion else "",
            title=title,
            parts=parts,
            rows=[*menus, *self._button_rows(room, with_a_desk=has_no_desk), *scene_rows],
            picture=self.game.presenter.picture(self.sight.fight, actor),
            private=True,
            terms=terms,
        )

    def _prose_heading(self) -> str:
        como = self.draft.enclosed.como
        is_a_name = como and not como.startswith("#")
        return f"Seu texto, como {shorten(como, 60)}" if is_a_name else "Seu texto"

    def public_reply(self) -> Card:
        """Return the short answer to an ordinary message that was read.

        Everybody sees it, so a reading that may tell a secret stays behind a button.
        """
        parts = self._whole_post().parts
        owner = {"de": self.person}
        is_secret = any(part.planned.secret for part in parts) or self.sight.has_secrets
        if is_secret or hides_something(self.draft.prose):
            lead = "📖 Li o seu post, e nada foi jogado ainda. Só você vê o que entendi."
            row = [Button("Ver a leitura", self._link("voltar", **owner), "notice")]
            return Card(lead=lead, rows=[row + self._publishing_buttons(**owner)])
        lines = listed([part.planned for part in parts], named=len(self.own) > 1)
        lines += self._about_the_reading()
        change = Button("Mudar", self._link("voltar", **owner))
        rows = [[*self._publishing_buttons(**owner), change]]
        return Card("\n".join(lines), lead=NOT_YET_OUT, rows=rows, tone="notice")

    def _about_the_reading(self) -> list[str]:
        """Return the lines on where the suggestion came from, and on what it had to leave out."""
        suggestion = self.draft.suggestion
        if suggestion is None or suggestion.is_taken_over:
            return []
        lines = [f"❗ Ficou algo de fora. {escape(each)}" for each in suggestion.left_out[:3]]
        lines += [f"❓ {escape(each)}" for each in suggestion.guesses[:3]]
        quoted = [escape(shorten(each, 80)) for each in suggestion.brackets[:MOST_QUOTED]]
        if suggestion.moves:
            lines.append(
                f"-# Entendi isso {'de ' + listing(quoted) if quoted else 'do seu texto'}."
            )
        return lines

    def _publishing_buttons(self, **options: str) -> list[Button]:
        """Return Publicar and, where the prose was read, É só texto."""
        options["versao"] = str(self.draft.version)
        buttons = [Button("Publicar", self._link("publicar", **options), "good")]
        if self.draft.suggestion and not self.draft.suggestion.is_taken_over:
            buttons.append(Button(ONLY_PROSE, self._link("publicar", so_texto="1", **options)))
        return buttons

    def _terms_used(self, told: str, questions: list[DraftMenu]) -> dict[str, str]:
        """Return the game's terms that the text or the controls use."""
        on_controls = ["postura" if self.is_fighting else ""]
        on_controls += [question.title for question in questions if question.picks]
        for question in questions:
            on_controls += [pick.label for pick in question.picks]
        terms = self.game.presenter.terms(self.sight.fight.house)
        return glossary.used(terms, " ".join([told, *on_controls]))

    def _button_rows(self, room: int, *, with_a_desk: bool) -> list[Row]:
        """Return the buttons, in at most `room` rows.

        Where only one row is left, the last of the usual buttons yield to those for set-aside text.
        `with_a_desk` adds a way to the menu Conduzir…, for a card that has no room for the menu.
        """
        draft = self.draft
        write = Button("Escrever", Link("rascunho escrever"))
        usual = [write, *self._publishing_buttons()]
        if draft.suggestion:
            if draft.refused and not draft.suggestion.is_taken_over:
                options = given(como=draft.enclosed.como, chamar=draft.enclosed.chamar)
                write = Button("Corrigir e postar", Link("post", options))
            usual = [*self._publishing_buttons(), write]
        if with_a_desk:
            usual.append(Button("Conduzir…", Link("conduzir", fight=self.record.id)))
        if draft.moves:
            usual.append(Button("Tirar a última", self._link("tirar")))
        if len(draft.moves) > 1 and not (draft.suggestion or with_a_desk):
            usual.append(Button("Tirar todas", self._link("tirar", todas="1")))
        if self.is_fighting:
            usual.append(Button("Posturas", self._link("posturas")))
        usual = usual[:MAX_BUTTONS]
        for_the_text = set_aside.buttons(draft, self.record.id)
        if for_the_text and room > 1:
            return [usual, for_the_text]
        return [usual[: MAX_BUTTONS - len(for_the_text)] + for_the_text]

    def _scene_rows(self) -> list[Row]:
        """Return a scene's own buttons.

        A fight's draft has no room for them, but its cards have them.
        """
        if not self.sight.fight.between_fights:
            return []
        mine = [demand for demand in self.sight.demands if demand.person == self.person]
        offer = Offer(self.sight, self.record.id, mine, [])
        rows = turns.skill_check_buttons(offer)
        if self.sight.narrator:
            return [*rows, turns.scene_buttons(offer)]
        return [*rows, [Button("Mochila", Link("mochila"))]]

    def postures_card(self, turned: Page = FIRST_PAGES) -> Card:
        """Return the card that shows the author's standing orders, with menus to change them."""
        posture = self.game.presenter.posture
        fight = self.sight.fight
        lines = [f"{bold(c.name)}: {posture(c, fight)}." for c in self.own[:MOST_LISTED]]
        lines.append("-# São ordens secretas, que o bot cumpre sem esperar por você. Valem já.")
        questions = self.posting.postures(self._drafting()) if self.own else []
        back = [Button("Voltar ao rascunho", self._link("voltar"), "notice")]
        rows = [
            *self._first_menu("posturas", turned, []),
            *self._menus("posturas", questions, turned),
            back,
        ]
        return Card("\n".join(lines), "Posturas", rows=rows, tone="notice", private=True)

    def _questions(self) -> list[DraftMenu]:
        """Return the game's menus. If no action can be posted, a note says why."""
        if not self.own:
            return []
        try:
            if self.is_fighting:
                return self.posting.questions(self._drafting())
            return self.posting.between_fights(self._drafting())
        except Refusal as cause:
            self.notes.append(f"{cause} Por enquanto, dá para publicar só texto.")
            return []

    def _situation(self) -> list[str]:
        """Return lines on the actor's vitals, its open tests and what threatens it."""
        if not self.own:
            return self._fates()
        drafting = self._drafting()
        vitals = self.game.presenter.vitals(drafting.actor, self.sight)
        asked = skill_checks.open_for(self.sight.fight, drafting.actor)
        lines = [f"{bold(drafting.actor.name)} · {vitals}"]
        for each in asked[:3]:
            lines.append(f"🎯 Teste de {escape(each.name)}: use **Rolar**, ou escreva \\[teste\\].")
        if self.is_fighting:
            lines += self.posting.threats(drafting)
        return lines

    def _fates(self) -> list[str]:
        """Return a line on each of the author's characters who is dying or dead."""
        fight = self.sight.fight
        characters = [c for c in lookup.controlled(fight, self.person) if not c.npc]
        fates = [self.posting.fate(fight, c) for c in characters[:MOST_LISTED]]
        return [escape(fate) for fate in fates if fate]

    def _listing(self, checked: Checked) -> list[str]:
        """Return the lines on what will go in the post, or on what to do if nothing will."""
        if not (self.sight.narrator or self.sight.fight.only_plays(self.person)):
            return ["O seu primeiro post põe o seu personagem na cena. Toque em **Escrever**."]
        lines = listed([part.planned for part in checked.parts], named=len(self.own) > 1)
        if self.sight.fight.between_fights:
            if not lines:
                return ["Toque em **Escrever**, e depois em **Publicar**."]
        elif not self.own:
            nobody = "Você não tem ninguém de pé neste combate, mas pode escrever e publicar."
            return lines or [nobody]
        elif not (lines or self.draft.prose):
            return ["Escolha as ações nos menus, escreva a cena e publique."]
        else:
            lines += self._reminders(checked)
        return ["**Vai no post**", *lines] if lines else []

    def _whole_post(self) -> Checked:
        """Return the check of all that would be played. A note tells of refused prose."""
        if not (self.draft.prose or self.draft.suggestion):
            return self.checked
        post = Submission.of(self.draft)
        try:
            reading = post.as_agreed(self._reading)
            checked, _ = PostChecker(
                self.posting, self.play, reading, post.como, post.picked
            ).check()
        except Refusal as cause:
            self.notes.append(f"No seu texto, {cause}")
            return self.checked
        return checked

    def _reminders(self, checked: Checked) -> list[str]:
        """Return the lines on what the post leaves undone, and on where its moves came from."""
        lines = []
        moves = [part.move for part in checked.parts if part.move.name in self.posting.slots]
        for omission in self.posting.omissions(self._drafting(), moves, checked.plan.game_plan):
            lines.append(f"▫️ {omission}")
        if self.draft.repeated and not self.draft.suggestion:
            source = "É uma sugestão"
            if self.draft.last:
                source = "Repete o seu último post, sem os gastos"
            lines.append(f"-# {source}. Para mudar, é só escolher de novo.")
        return lines

    def _removals(self, checked: Checked) -> list[Pick]:
        """Return a pick that takes out each move. A lone move needs none, since it has a button."""
        if len(self.draft.moves) < 2:
            return []
        planned = [(part.move, part.planned) for part in checked.parts]
        picks = []
        for place, move in enumerate(self.draft.moves):
            part = next((each for made, each in planned if made == move), None)
            if part is None:
                continue
            label = part.label
            if len(self.own) > 1:
                label = f"{shorten(part.actor.name, 20)}, {label}"
            picks.append(Pick(f"Tirar: {label}", Move("tirar", {"lugar": place})))
        return picks

    def _picture_removal(self) -> list[Pick]:
        return [Pick("Tirar: a imagem", Move("sem_imagem"))] if self.draft.picture else []

    def _first_menu(self, command: str, turned: Page, removals: list[Pick]) -> list[Row]:
        """Return the menu that changes the actor or takes a move out, if either can be done.

        They share one menu because a card has only five rows.
        """
        title = "Tirar do post…"
        actors = []
        if len(self.own) > 1:
            actors = [Pick(c.name, Move("quem", {"id": c.id})) for c in self.own]
            what = "trocar, ou tirar uma ação" if removals else "trocar"
            title = f"Agindo com {shorten(self._actor().name, 60)} ({what}…)"
        if not (actors or removals):
            return []
        link = self._link(command, jogada="")
        return [paged_menu(link, 0, DraftMenu(title, actors + removals), turned)]

    def _menus(self, command: str, questions: list[DraftMenu], turned: Page) -> list[Row]:
        link = self._link(command, jogada="")
        return [
            paged_menu(link, number, question, turned)
            for number, question in enumerate(questions, 1)
            if question.picks
        ]
