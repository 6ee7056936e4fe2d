from bot.commanding.game import Sample

SETUP = """\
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

SAMPLE = Sample(
    SETUP, "bento: Bento corre por baixo do machado. [ataque Gigante] [elã] [se vencer mover d3]"
)
