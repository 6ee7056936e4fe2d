from bot.commanding.game import Sample

SETUP = """\
mestre: /combate abrir sistema:forum nome:Emboscada na ponte
iara: /ficha criar forum nome:Iara pv:40 pm:6 ataque:5 defesa:4 esquiva:6 dano:9 iniciativa:9
iara: /ficha poder ficha:Iara nome:Flecha de Fogo bonus:2 dano:4 tipo:distancia pm:3
bento: /ficha criar forum nome:Bento pv:55 ataque:4 defesa:6 esquiva:2 dano:12 armadura:3
mestre: /ficha criar forum nome:Salteador pv:22 ataque:4 defesa:3 esquiva:4 dano:8
iara: /combate entrar personagem:Iara
bento: /combate entrar personagem:Bento
mestre: /combate npc ficha:Salteador quantidade:2
mestre: /iniciativa
iara: *Agora ou nunca.* Iara solta a corda. [ataque Salteador 1 com Flecha de Fogo]"""

SAMPLE = Sample(SETUP, "bento: Bento cospe nas mãos e avança. [ataque Salteador 1 x2]")
