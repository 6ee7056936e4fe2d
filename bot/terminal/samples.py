"""Fights to try at once: the lines that set each one up, and a first move to suggest."""

FORUM = """\
mestre: /combate abrir sistema:forum nome:Emboscada na ponte
iara: /ficha criar forum nome:Iara pv:40 pm:6 ataque:5 defesa:4 esquiva:6 dano:9 iniciativa:9
iara: /ficha poder ficha:Iara nome:Flecha de Fogo bonus:2 dano:4 tipo:distancia pm:3
bento: /ficha criar forum nome:Bento pv:55 ataque:4 defesa:6 esquiva:2 dano:12 armadura:3
mestre: /ficha criar forum nome:Salteador pv:22 ataque:4 defesa:3 esquiva:4 dano:8
iara: /combate entrar personagem:Iara
bento: /combate entrar personagem:Bento
mestre: /combate npc ficha:Salteador quantidade:2
mestre: /iniciativa"""

CRONICAS = """\
mestre: /combate abrir sistema:cronicas nome:O guerreiro e o gigante
bento: /ficha criar cronicas nome:Bento ataque:5 arma:Espada alcance:medio especial:sim \
absorcao:4 virtudes:Estilo de Combate peca:cavalo
mestre: /ficha criar cronicas nome:Gigante ataque:4 arma:Machado longo alcance:longo forca:6 \
absorcao:2 tamanho:grande virtudes:Gigantesco peca:torre
bento: /ficha descansar nome:Bento
bento: /combate entrar personagem:Bento
mestre: /combate npc ficha:Gigante
mestre: /tabuleiro posicionar alvo:Bento casa:d2
mestre: /tabuleiro posicionar alvo:Gigante casa:d5
mestre: /tabuleiro elevar casas:d5
mestre: /iniciativa"""

SAMPLES = {
    "forum": (FORUM, "iara: /ataque alvo:Salteador 1 poder:Flecha de Fogo"),
    "cronicas": (CRONICAS, "bento: /ataque alvo:Gigante"),
}
