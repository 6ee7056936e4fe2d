from bot.commanding.game import Topic

FORUM = """\
Cada rodada dá 5 ações, ou o que quem narra definir. Poste quando quiser: os ataques se resolvem \
na ordem de iniciativa. Termine com `/passar`; o que sobrar ainda serve para reagir.

Um total é 1d6 + atributo + bônus. Contra o ataque A:
**Defender** (D): crítico se A > 2D; completo se A > 1,5D; parcial se A > D.
**Esquivar** (E): crítico se A > 2E; completo se A > E; parcial se A = E.
**Revidar**: o maior total causa o seu dano; crítico se passar do dobro.
**Aceitar** (não gasta ação): crítico se A > 3 × CA; completo se A > CA.

Crítico é +50%. Parcial desconta a Defesa ou a Esquiva. Passar do dobro do ataque ao defender ou \
esquivar dá um `/contra-ataque`.

Em `/ataque`: `vezes` repete, `com` chama aliados e `poder` usa o que você pôs em `/ficha poder`."""

TOPICS = {"forum": Topic("O sistema Fórum", FORUM)}
