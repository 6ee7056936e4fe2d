"""The pages of /ajuda that belong to no game."""

START = """\
Eu cuido dos dados, das contas e de quem é a vez. Vocês escrevem a cena.

**Para jogar**
1. `/ficha criar forum` ou `/ficha criar cronicas`
2. `/combate entrar`, no canal do combate
3. Quando eu mencionar você, toque nos botões ou use `/ataque`. Seu texto vai em `descricao`.

**Para narrar**
`/combate abrir`, `/combate npc` e, com todos dentro, `/iniciativa`.

**Perdeu o fio?** `/combate status` devolve os seus botões, e `/pendencias` lista onde esperam \
por você. **Vai viajar?** Deixe ordens com `/postura`."""

NARRATING = """\
**Preparar:** `/combate abrir`, `/combate npc`, `/tabuleiro`, `/simular`, `/iniciativa`.
**Vários NPCs de uma vez:** `como:Goblin*` ou `como:todos`, e o botão de passar todos. Em Fórum \
eles reagem sozinhos.
**Ritmo:** cada pessoa tem um prazo, com lembrete na metade. Veja `/combate prazo`, `avancar`, \
`pausar` e `retomar`.
**Corrigir:** `/combate desfazer`, `/combate ajustar`, `/cancelar`, `/efeito`, `/modificador`. \
Tudo fica no registro.
**Contar:** `/narrar` abre um formulário; `/combate historico` e `exportar` guardam a história.
**Fechar:** `/combate encerrar`. Para dividir ou passar a mesa, `/combate narrador`."""

DICE = """\
`/rolar dados:d20+5 ataque` rola e põe um rótulo.
`4d6k3` fica com os 3 maiores; `4d6kl3`, com os menores; `4d6d1` descarta o menor.
`4d6!` explode no 6; `4d6!5`, de 5 para cima.
`4d6>>4` conta os dados de 4 para cima; `4d6<<3`, de 3 para baixo.
`4d6++2` soma 2 a cada dado. `d%` vai de 1 a 100, e `4dF` são dados Fudge.
`d20+5>=15` diz se passou. `3#d20` rola três vezes. `4d6ns` não ordena.

`/chances` faz a conta exata. Cada combate lacra os dados ao abrir e revela a semente ao \
encerrar, para quem quiser conferir."""
