"""Spanish."""

from explicitate.languages.grammar import Grammar, phrases, words

_ARTICLES = words("el la los las un una unos unas")

SPANISH = Grammar(
    is_head_first=True,
    aside=(", ", ","),
    articles=_ARTICLES,
    determiners=_ARTICLES | words("al del este esta estos estas ese esa su sus mi nuestro nuestra"),
    prepositions=words("""
        a al ante bajo como con contra de del desde durante en entre hacia hasta para por según sin
        sobre tras
    """),
    genitives=words("de del"),
    locatives=words("en"),
    conjunctions=words("y e o u ni &"),
    relatives=words("que quien quienes cuyo cuya donde cuando mientras porque aunque si pero"),
    restrictives=words("que"),
    copulas=words("es fue era son fueron eran"),
    auxiliaries=words("es fue era son fueron eran ha han había habían está están estaba se no"),
    infinitives=("ar", "er", "ir", "ír"),
    is_adverb=lambda word: word.endswith("mente"),
    naming=words("llamado llamada denominado denominada titulado titulada como"),
    roles=words("""
        actor actriz alcalde autor cantante canciller capitán director diputado entrenador escritor
        general gobernador juez jugador líder ministro papa presidente princesa profesor príncipe
        reina rey secretario senador
    """),
    kinds=words("""
        academia aeropuerto avenida bahía banco calle ciudad club colegio condado copa diario equipo
        escuela estadio festival hospital hotel iglesia instituto isla lago monte museo palacio
        parque partido película periódico premio provincia pueblo puente puerto región revista río
        teatro universidad valle
    """),
    named_by_genitive=words("""
        barrio ciudad condado distrito estado isla localidad municipio provincia pueblo puerto
        región
    """),
    unique=words("capital mayor principal"),
    offices=words("""
        alcalde canciller diputado gobernador ministro presidente senador
    """),
    bygone=words("antiguo ex"),
    qualifiers=words("antiguo ex ficticio presunto"),
    vacuous=words("concepto empresa entidad humano lugar nombre obra organización persona ser"),
    pronouns=words("él ella"),
    here=phrases("en este país, en nuestro país, en esta ciudad"),
    years={"el año pasado": -1, "este año": 0, "el año que viene": 1, "el próximo año": 1},
    generic=phrases("el vehículo, el animal, el arma, el edificio, la enfermedad, el aparato"),
    original_note="En el original: «{words}», literalmente «{literal}».",
)
