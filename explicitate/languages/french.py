"""French."""

from explicitate.languages.grammar import Grammar, phrases, words

_ARTICLES = words("le la les l' l’ un une")

FRENCH = Grammar(
    is_head_first=True,
    aside=(", ", ","),
    articles=_ARTICLES,
    determiners=_ARTICLES | words("au aux du des ce cet cette ces son sa ses leur leurs mon notre"),
    prepositions=words("""
        à après au aux avant avec chez comme contre d d' d’ dans de depuis des devant du en entre
        par parmi pendant pour près sans selon sous sur vers
    """),
    genitives=words("de du des d d' d’"),
    locatives=words("à au aux dans en"),
    conjunctions=words("et ou ni &"),
    relatives=words("qui que qu' qu’ dont où quand lorsque si mais car"),
    restrictives=words("que qu' qu’"),
    copulas=words("est était fut sont étaient"),
    auxiliaries=words("est était fut sont étaient a ont avait avaient sera se s' s’ ne n' n’"),
    infinitives=("er", "ir", "dre", "tre", "ire", "ure", "vre"),
    naming=words("appelé appelée nommé nommée intitulé intitulée surnommé comme"),
    roles=words("""
        acteur actrice auteur capitaine chancelier chanteur chef directeur député entraîneur
        gouverneur général joueur juge maire ministre pape prince princesse professeur président
        reine roi secrétaire sénateur écrivain
    """),
    kinds=words("""
        académie avenue aéroport baie banque club collège comté coupe festival film fleuve hôpital
        hôtel institut journal lac magazine mont musée palais parc parti pont port prix province
        quotidien rivière rue région stade théâtre université vallée village ville école église
        équipe île
    """),
    named_by_genitive=words("""
        cité commune comté district localité port province quartier région village ville état île
    """),
    unique=words("capitale principal"),
    offices=words("""
        chancelier chef depute gouverneur maire ministre president senateur
    """),
    bygone=words("ancien ex"),
    qualifiers=words("ancien ex fictif présumé vice"),
    vacuous=words("concept entité entreprise humain lieu nom organisation personne œuvre être"),
    pronouns=words("il elle"),
    here=phrases("dans ce pays, dans notre pays, dans cette ville"),
    years={
        **dict.fromkeys(phrases("l'année dernière, l'an dernier, l'an passé"), -1),
        "cette année": 0,
        **dict.fromkeys(phrases("l'année prochaine, l'an prochain"), 1),
    },
    generic=phrases("le véhicule, l'animal, l'arme, le bâtiment, la maladie, l'appareil"),
    original_note="Dans l’original\u00a0: «\u00a0{words}\u00a0», litt. «\u00a0{literal}\u00a0».",
)
