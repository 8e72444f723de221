"""Portuguese."""

from explicitate.languages.grammar import Grammar, phrases, words

_ARTICLES = words("o a os as um uma")

PORTUGUESE = Grammar(
    is_head_first=True,
    aside=(", ", ","),
    articles=_ARTICLES,
    determiners=_ARTICLES | words("ao do da no na pelo pela este esta esse essa seu sua meu nosso"),
    prepositions=words("""
        a ao aos após até com como contra da das de desde do dos durante em entre na nas no nos para
        pela pelo por segundo sem sob sobre à às
    """),
    genitives=words("de do da dos das"),
    locatives=words("em no na nos nas"),
    conjunctions=words("e ou nem &"),
    relatives=words("que quem cujo cuja onde quando enquanto porque embora se mas"),
    restrictives=words("que"),
    copulas=words("é foi era são foram eram"),
    auxiliaries=words("é foi era são foram eram tem têm tinha está estão estava não"),
    infinitives=("ar", "er", "ir", "por"),
    is_adverb=lambda word: word.endswith("mente"),
    naming=words("chamado chamada denominado denominada intitulado intitulada como"),
    roles=words("""
        ator atriz autor cantor capitão chanceler deputado diretor escritor general governador
        jogador juiz líder ministro papa prefeito presidente princesa professor príncipe rainha rei
        secretário senador treinador
    """),
    kinds=words("""
        academia aeroporto avenida banco baía cidade clube colégio condado copa equipa equipe escola
        estádio festival filme hospital hotel igreja ilha instituto jornal lago monte museu palácio
        parque partido ponte porto província prémio prêmio região revista rio rua teatro
        universidade vale
    """),
    named_by_genitive=words("""
        aldeia bairro cidade condado distrito estado ilha município porto província região vila
    """),
    unique=words("capital maior principal"),
    offices=words("""
        chanceler deputado governador ministro prefeito presidente senador
    """),
    bygone=words("antigo ex"),
    qualifiers=words("antigo ex fictício suposto vice"),
    vacuous=words("conceito empresa entidade humano lugar nome obra organização pessoa ser"),
    pronouns=words("ele ela"),
    here=phrases("neste país, no nosso país, em nosso país, nesta cidade"),
    years={"ano passado": -1, "este ano": 0, "neste ano": 0, "ano que vem": 1, "próximo ano": 1},
    generic=phrases("o veículo, o animal, a arma, o edifício, a doença, o aparelho"),
    original_note="No original: “{words}”, literalmente “{literal}”.",
)
