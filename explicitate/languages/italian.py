"""Italian."""

from explicitate.languages.grammar import Grammar, phrases, words

_ARTICLES = words("il lo la l' l’ i gli le un uno una un' un’")
_GENITIVES = words("di d' d’ del dello della dell dell' dell’ dei degli delle")
_LOCATIVES = words("a in al allo alla all all' all’ ai nel nello nella nell nell' nell’ nei negli")

ITALIAN = Grammar(
    is_head_first=True,
    aside=(", ", ","),
    articles=_ARTICLES,
    determiners=_ARTICLES | words("al alla del della dal dalla questo questa suo sua loro"),
    prepositions=_GENITIVES
    | _LOCATIVES
    | words("come con contro da dal dalla dall dall' dall’ dai dopo fra per su sul sulla tra"),
    genitives=_GENITIVES,
    locatives=_LOCATIVES,
    conjunctions=words("e ed o né &"),
    relatives=words("che cui dove quando mentre perché se ma"),
    restrictives=words("che"),
    copulas=words("è era fu sono erano"),
    auxiliaries=words("è era fu sono erano ha hanno aveva avevano sarà si non"),
    infinitives=("are", "ere", "ire"),
    is_adverb=lambda word: word.endswith("mente"),
    naming=words("chiamato chiamata detto detta intitolato intitolata come"),
    roles=words("""
        allenatore attore attrice autore cancelliere cantante capitano deputato direttore generale
        giocatore giudice governatore ministro papa presidente principe principessa professore re
        regina scrittore segretario senatore sindaco
    """),
    kinds=words("""
        accademia aeroporto baia banca chiesa città club contea coppa festival film fiume giornale
        hotel isola istituto lago monte museo ospedale palazzo parco partito ponte porto premio
        provincia quotidiano regione rivista scuola squadra stadio teatro università valle villaggio
    """),
    named_by_genitive=words("""
        città comune contea distretto isola porto provincia quartiere regione stato villaggio
    """),
    unique=words("capitale capoluogo principale"),
    offices=words("""
        cancelliere deputato governatore ministro presidente senatore sindaco
    """),
    bygone=words("ex"),
    qualifiers=words("ex immaginario presunto vice"),
    vacuous=words("azienda concetto entità luogo nome opera organizzazione persona umano"),
    pronouns=words("lui lei egli"),
    here=phrases("in questo paese, nel nostro paese, in questa città"),
    years={
        **dict.fromkeys(phrases("l'anno scorso, lo scorso anno"), -1),
        "quest'anno": 0,
        **dict.fromkeys(phrases("l'anno prossimo, il prossimo anno"), 1),
    },
    generic=phrases("il veicolo, l'animale, l'arma, l'edificio, la malattia, il dispositivo"),
    original_note="Nell’originale: «{words}», alla lettera «{literal}».",
)
