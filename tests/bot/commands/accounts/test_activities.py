"""/atividade: its limits, its posts, its grades and its list."""

import io
import json
import zipfile

import pytest

from bot.storage import accounts, checkup
from bot.views.card import Speech
from rules.table.activities import DAY, words_in
from tests.bot.commands.server.test_erased_is_gone import markers
from tests.bot.commands.server.test_privacy import erase
from tests.support.academy import ACADEMY, enrol, load
from tests.support.mission import account
from tests.support.table import HOUR, check_limits, labels_of, picture, refused, text_of

TEXT = "Ana lê até a vela acabar."
STUDY = f"ana: /atividade nome:estudo texto:{TEXT}"
PATROL = "ana: /atividade nome:ronda"


def posts_on(card):
    return [(part.speaker, part.text) for part in card.layout if isinstance(part, Speech)]


@pytest.mark.database
async def test_a_wage_is_paid_at_once_and_staff_may_undo_it(table):
    await enrol(table)
    card = await table(PATROL)
    assert not (card.private or card.notify) and "Ana: +4 moedas" in text_of(card)
    assert "+4 moedas, atividade (Ronda)" in text_of(await table("ana: /mochila"))
    await table.refuses(table.pressing("ana", "Desfazer"), "Só a staff")
    assert (await table.press("admin", "Desfazer")).notify == ["ana"]
    await table.refuses(table.pressing("admin", "Desfazer"), "atividade já foi desfeita")
    assert await account(table) == (0, 0, {})
    await table(PATROL)  # One that was undone does not count.
    await table("admin: /recompensa moedas:4 quem:Ana")  # Nor is a reward a repeat of it.


@pytest.mark.database
async def test_the_window_rolls_from_when_each_was_done_and_not_graded(table):
    await enrol(table)
    await table(STUDY)
    first = table.control("Nota…")
    await table.wait(2 * DAY)
    await table(STUDY)
    await table.wait(HOUR)
    await table.press("admin", first, "3")
    await table.refuses(STUDY, "2 vezes por semana")
    await table.refuses(STUDY, "A próxima fica livre em 4 dias e 23 horas.")
    await table.wait(5 * DAY - HOUR - 1)
    await table.refuses(STUDY, "livre em 1 minuto.")
    await table.wait(1)
    await table(STUDY)
    await load(table, ACADEMY.replace("2 por semana", "1 por semana"))
    await table.refuses(STUDY, "livre em 7 dias.")


@pytest.mark.database
async def test_the_limit_outlasts_the_sheet_its_account_the_file_and_the_writing(table):
    await enrol(table, "Ana", "Bia")
    await load(table, monthly := ACADEMY.replace("1 por dia", "1 por mês"))
    await table(f"{PATROL} texto:Ando.", 'ana: /ficha colar texto:"Nome: Outra; Vigor: 1"')
    await table.refuses(f"{PATROL} personagem:Outra", "limite")
    await table.handle(table.parse("ana: /ficha apagar todas:sim"))
    await table.press("ana", "Apagar com a conta")
    await table.wait(16 * DAY)
    await accounts.purge(table.database, table.now)
    await erase(table, "ana")
    await table("admin: /regras sistema modelo:aventura")
    await load(table, monthly.replace("Academia", "Outro jogo").replace(".ronda", ".Ronda"))
    await table('ana: /ficha colar texto:"Nome: Nova; Vigor: 1"')
    await table.refuses(PATROL, "livre em 14 dias")
    await table("bia: /atividade nome:ronda")
    table.guild_id += 1
    await enrol(table)
    await table(PATROL)


@pytest.mark.database
async def test_the_grade_shown_is_paid_once_whatever_changed_since(table):
    await enrol(table)
    asked = await table(STUDY)
    assert posts_on(asked) == [("Ana", TEXT)] and not asked.private
    menu = table.control("Nota…")
    assert [(each.label, each.hint) for each in menu.choices][::5] == [
        ("0", "+1 XP"),
        ("5", "+51 XP"),
    ]
    await table("ana: /ficha editar valores:saber:2")
    await table("admin: /regras sistema modelo:aventura")
    await table.refuses(table.pressing("ana", menu, "5"), "Só a staff")
    graded = await table.press("admin", menu, "4")
    assert "admin deu nota 4" in text_of(graded) and graded.notify == ["ana"]
    assert posts_on(graded.leaves) == [("Ana", TEXT)] and not graded.leaves.rows
    await table.refuses(table.pressing("admin", menu, "5"), "já foi paga")
    await table.refuses(table.pressing("admin", "Recusar"), "já foi paga")
    assert await account(table) == (41, 0, {})
    assert "(Estudo, nota 4 de 5)" in text_of(await table("ana: /mochila"))


async def test_a_grade_that_pays_nothing_still_counts(table):
    await enrol(table)
    await load(table, ACADEMY.replace(' + saber" }', '" }').replace("2 por", "1 por"))
    await table(STUDY)
    assert "Ana: nada." in text_of(await table.press("admin", "Nota…", "0"))
    await table.refuses(STUDY, "limite")
    await table.press("admin", "Desfazer")
    await table(STUDY)


async def test_a_refused_text_comes_back_and_may_be_sent_again(table):
    await enrol(table)
    short = await table.handle(table.parse("ana: /atividade nome:estudo texto:Leio . . . muito."))
    assert "o seu tem 2" in short.lead and short.parts[0].text == "Leio . . . muito."
    await table(STUDY, STUDY)
    assert (await table.handle(table.parse(STUDY))).parts[0].text == TEXT
    await table.refuses(table.pressing("bia", "Recusar"), "Só a staff")
    card = await table.press("admin", "Recusar")
    assert posts_on(card) == [("Ana", TEXT)] and card.notify == ["ana"]
    await table.refuses(table.pressing("bia", "Reescrever"), "só de quem escreveu")
    opened = await table.press("ana", "Reescrever")
    assert opened.form.text == TEXT
    assert not refused(await table.fill("ana", opened, f"{TEXT} E relê."))
    assert "você retirou" in text_of(await table.press("ana", "Recusar"))


async def test_a_text_too_long_for_a_form_comes_back_as_a_file(table):
    await enrol(table)
    text = "palavra " * 749 + "fim"
    await table(f"ana: /atividade nome:estudo texto:{text}")
    await table.press("admin", "Recusar")
    assert (await table.press("ana", "Reescrever")).files[0].data.decode("utf-8-sig") == text


async def test_a_form_opens_only_for_what_can_be_done_and_keeps_what_it_refuses(table):
    await enrol(table)
    opened = await table("ana: /atividade nome:estu")
    assert "4 palavras" in opened.form.label
    assert refused(await table.fill("ana", opened, "Leio pouco."))
    again = await table.press("ana", "Corrigir")
    assert again.form.text == "Leio pouco."
    assert posts_on(await table.fill("ana", again, TEXT)) == [("Ana", TEXT)]
    await table(STUDY)
    await table.refuses("ana: /atividade nome:estudo", "limite")


async def test_the_text_is_only_text_and_pings_nobody(table):
    await enrol(table)
    text = "@everyone <@123> [ataque Bia] [1d6] **olhem** para mim"
    sending = await check_limits(await table(f"ana: /atividade nome:estudo texto:{text}"))
    assert sending["embeds"][0].description == text and "everyone" not in sending["content"]
    allowed = sending["allowed_mentions"]
    assert not (allowed.everyone or allowed.roles or allowed.users)
    await table.refuses(f"{PATROL} texto:[teste secreto Bia: Vigor 5]", "secreto")
    await table.refuses("ana: /atividade texto:Esqueci o nome.", "qual atividade")


@pytest.mark.database
async def test_a_lost_answer_and_the_staffs_copy_have_the_post_and_the_menu(table):
    await enrol(table)
    await table.upload("ana", picture(), "ana.jpg", "ficha retrato")
    await table("admin: /regras servidor canal_da_staff:9")
    await table.handle(table.parse(STUDY), delivered=False)
    await table.restart(down_for=HOUR)
    await table.wait(1)
    sent = dict(table.channel.sent)
    for card in sent[1], sent[9]:
        assert posts_on(card) == [("Ana", TEXT)] and card.parts[0].portrait
        assert labels_of(card) == ["Nota…", "Recusar"]
    table.channel_id = 9
    await table.press("admin", sent[9].rows[0], "2")
    await table.wait(1)
    edited = table.channel.saying("nota 2, dada por admin")
    assert [(posts_on(card), card.rows) for card in edited] == [([("Ana", TEXT)], [])] * 2
    channel, told = table.channel.sent[-1]
    assert (channel, told.notify) == (1, ["ana"]) and "+21 XP" in text_of(told)


async def test_staff_who_grade_themselves_are_seen_to(table):
    await enrol(table, "Admin")
    await table("admin: /regras servidor canal_da_staff:9", STUDY.replace("ana:", "admin:"))
    assert await account(table, "admin") == (0, 0, {})
    card = await table.press("admin", "Nota…", "5")
    assert not card.private and "nota 5 à própria atividade" in text_of(card)
    await table.wait(1)
    assert [channel for channel, card in table.channel.sent if "própria" in card.lead] == [9]


async def test_staff_read_and_grade_from_their_list(table):
    await enrol(table)
    await table("mestre: /cena abrir", "ana: /combate entrar", STUDY)
    await table.wait(1)
    await table("mestre: /recompensa xp:3")
    listed = await table("admin: /pendencias")
    assert "1 recompensa e 1 atividade esperam a staff" in text_of(listed)
    assert labels_of(listed) == ["Ler e avaliar a 1ª", "Aprovar a 2ª", "Recusar a 2ª"]
    await table.refuses(table.pressing("ana", "Ler e avaliar"), "Só a staff")
    shown = await table.press("admin", "Ler e avaliar")
    assert shown.private and posts_on(shown) == [("Ana", TEXT)]
    graded = await table.press("admin", "Nota…", "5")
    assert "Nível" in text_of(graded) and "1 recompensa espera" in text_of(graded.leaves)
    story = (await table("mestre: /combate exportar")).files[0].data.decode()
    assert "Estudo, nota 5 de 5" in story


async def test_one_player_cannot_fill_the_staffs_queue(table, monkeypatch):
    monkeypatch.setattr("bot.commands.accounts.activities.MAX_UNGRADED", 3)
    monkeypatch.setattr("bot.commands.accounts.settling.MAX_WAITING", 1)
    await enrol(table)
    await load(table, ACADEMY.replace('limite = "2 por semana"', ""))
    await table("mestre: /cena abrir", "ana: /combate entrar", STUDY, STUDY, STUDY)
    await table.refuses(STUDY, "3 atividades esperando nota")
    await table("mestre: /recompensa xp:1")


async def test_it_reads_the_approved_sheet_which_must_be_legal(table):
    await enrol(table)
    await table("ana: /ficha editar valores:saber:50")
    await table.refuses(STUDY, "não cumpre as regras")
    await table(PATROL, "ana: /ficha editar valores:saber:1")
    await table("admin: /regras servidor aprovar:sim")
    await table("ana: /ficha editar novo_nome:Nova valores:saber:2")
    assert posts_on(await table(STUDY)) == [("Ana", TEXT)]
    assert table.control("Nota…").choices[0].hint == "+1 XP"
    await table('bia: /ficha colar texto:"Nome: Bia; Vigor: 1"')
    await table.refuses("bia: /atividade nome:ronda", "espera a aprovação")


async def test_a_deleted_sheet_is_graded_once_it_is_back(table):
    await enrol(table)
    await table(STUDY, "ana: /ficha apagar nome:Ana")
    await table.refuses(table.pressing("admin", "Nota…", "1"), "foi apagada")
    await table.press("ana", "Desfazer")
    await table.press("admin", "Nota…", "1")
    assert await account(table) == (11, 0, {})


async def test_it_takes_the_character_at_the_table_and_none_of_the_other_game(table):
    await table.refuses(PATROL, "não tem atividades")
    await enrol(table)
    await table("ana: /ficha criar cronicas nome:Aia", "bia: /ficha criar cronicas nome:Bia")
    await table.refuses("bia: /atividade nome:ronda", "Não há ficha sua de Academia")
    await table("mestre: /cena abrir sistema:cronicas", "ana: /combate entrar")
    assert "Atividades de Ana" in text_of(await table("ana: /atividade"))
    table.channel_id = 2
    await table('ana: /ficha colar sistema:forum texto:"Nome: Outra; Vigor: 1"')
    await table("mestre: /cena abrir sistema:forum", "ana: /combate entrar personagem:Outra")
    await table("ana: /ficha usar nome:Ana")
    assert "Outra: +4 moedas" in text_of(await table(PATROL))


async def test_the_list_says_what_each_pays_and_when_it_is_next_due(table):
    await enrol(table)
    assert await table.suggest("ana: /atividade nome:est", "nome") == ["Estudo", "Estalagem"]
    await table(STUDY, "ana: /ficha ver")
    await table.press("ana", "Atividades")
    await table.press("ana", "Fazer…", "Ronda")
    card = await table("ana: /atividade")
    assert card.private and card.body.splitlines()[:3] == [
        "✅ **Estudo** · \\+51 XP, com nota 5 · texto de 4 palavras ou mais · 2 vezes por semana · "
        "1 sua espera nota",
        "⏳ **Ronda** · \\+4 moedas · 1 vez por dia · "
        f"a próxima fica livre <t:{int(table.now + DAY)}:R>",
        "✅ **Estalagem** · −2 moedas e descanso",
    ]
    assert [each.label for each in card.rows[0].choices] == ["Estudo", "Estalagem"]
    await table("ana: /ficha editar valores:saber:50")
    assert "não cumpre as regras" in text_of(await table("ana: /atividade"))


async def test_the_pay_shown_on_the_list_is_the_pay(table):
    await enrol(table)
    await table("admin: /recompensa moedas:10 quem:Ana", "ana: /atividade")
    menu = table.control("Fazer…")
    await load(table, ACADEMY.replace('"4 * nível"', "-9").replace(".estudo", ".estudo_novo"))
    await table.refuses(table.pressing("ana", menu, "Estudo"), "já não existe")
    await table.refuses(table.pressing("ana", menu, "Ronda"), "assim mesmo (−9 moedas)?")
    await table.press("ana", "Fazer assim mesmo")
    assert await account(table) == (0, 1, {})


@pytest.mark.database
async def test_the_archive_has_the_text_and_erasure_takes_it_from_everywhere(table):
    await enrol(table, "Ana", "Bia")
    await table("admin: /regras servidor canal_da_staff:9", f"{PATROL} texto:zqronda")
    await table(f"{STUDY} zqrecusado")
    await table.press("admin", "Recusar")
    await table(f"bia: /atividade nome:estudo texto:{TEXT} de Bia")
    await table.handle(table.parse(f"{STUDY} zqespera"), delivered=False)
    assert await markers(table) >= {"zqronda", "zqrecusado", "zqespera"}

    async def archived():
        [file] = (await table("admin: /servidor exportar")).files
        listed = zipfile.ZipFile(io.BytesIO(file.open().read())).read("recompensas.json")
        return [(each["situacao"], each["activity"]["text"]) for each in json.loads(listed)]

    assert ("waiting", f"{TEXT} zqespera") in await archived()
    await erase(table, "ana")
    assert await markers(table) == set()
    assert ("waiting", f"{TEXT} de Bia") in await archived()
    assert await checkup.damage(table.database) == []
    await table.wait(HOUR)
    await table.press("admin", "Nota…", "1")
    await table.refuses(PATROL, "limite")


@pytest.mark.parametrize(
    ("text", "words"), [("", 0), ("— … **", 0), ("Guarda-roupa\né 1 só", 4), ("a\u200bb c", 2)]
)
def test_what_counts_as_a_word(text, words):
    assert words_in(text) == words


async def test_no_edit_stands_in_for_the_activity_that_rests(table):
    await load(table)
    await table('ana: /ficha colar sistema:forum texto:"Nome: Ana; PV perdidos: 5"')
    await table.refuses('ana: /ficha colar texto:"Nome: Ana; PV perdidos: 1"', "/atividade")
    assert not refused(await table('ana: /ficha colar texto:"Nome: Ana; Vigor: 1"'))


@pytest.mark.parametrize("is_undone_too", [False, True])
async def test_a_post_that_is_graded_before_it_arrives_is_still_posted(table, is_undone_too):
    await enrol(table)
    await table("admin: /regras servidor canal_da_staff:9")
    await table.handle(table.parse(STUDY), delivered=False)
    table.channel_id = 9
    await table.press("admin", "Nota…", "2")
    if is_undone_too:
        await table.press("admin", "Desfazer")
    for _ in range(3):
        await table.wait(HOUR)
    [(channel, card)] = [each for each in table.channel.sent if posts_on(each[1])]
    assert (channel, posts_on(card), card.rows) == (1, [("Ana", TEXT)], [])
    assert "nota 2, dada por admin" in text_of(card)


async def test_it_does_not_pay_by_a_number_that_waits_for_staff(table):
    await load(table, ACADEMY.replace('gasto = "vigor + saber"', 'gasto = "0"'))
    await table('ana: /ficha colar texto:"Nome: Ana; Vigor: -500; Saber: 504"')
    await load(table)
    await table.refuses(STUDY, "sem preço em pontos: Vigor -500")
    await table(PATROL, "admin: /ficha aprovar jogador:ana", STUDY)
