"""German."""

import re

from explicitate.languages.grammar import Grammar, phrases, words

_ARTICLES = words("der die das den dem des ein eine einen einem einer eines")
# The strong nominative ending, by the suffixes and last parts that settle a noun's gender.
_ENDINGS = {
    "e": """
        anstalt bank behörde fabrik firma heit insel keit partei schaft schrift sion stadt tion tur
        tät dung gung hung kung lung mung nung erung sung tung
    """,
    "er": "dienst film fluss hafen ismus kanal klub konzern preis staat verband verein",
    "es": "amt gebiet haus institut magazin ment spiel stadion system team werk eum ium trum",
}
_PHRASE = re.compile(r"((?:(?:\w+-)*[a-zäöü]\w+e[rs]? )+)([A-ZÄÖÜ][\w-]*)")


def _agree(phrase: str) -> str:
    found = _PHRASE.match(phrase)
    for ending, suffixes in _ENDINGS.items():
        if found and found[2].lower().endswith(tuple(suffixes.split())):
            return re.sub(r"e[rs]? ", f"{ending} ", found[1]) + phrase[found.end(1) :]
    return phrase


GERMAN = Grammar(
    agree=_agree,
    capitalises_nouns=True,
    # An apposition would have to take the name's case. Words between dashes take none.
    aside=(" – ", " –"),
    articles=_ARTICLES,
    determiners=_ARTICLES
    | words("dieser diese dieses diesem diesen sein seine seinem seinen seiner ihre ihrem ihren"),
    prepositions=words("""
        ab als am an auf aus bei beim bis der des durch für gegen hinter im in ins mit nach nahe
        neben ohne seit um unter vom von vor während wegen wie zu zum zur zwischen über
    """),
    genitives=words("der des eines einer von vom"),
    locatives=words("in im bei"),
    conjunctions=words("und oder sowie &"),
    relatives=words("dass das die deren dessen welche welcher welches wo wenn weil obwohl aber"),
    copulas=words("ist war sind waren"),
    auxiliaries=words("""
        ist war sind waren sei hat hatte haben hatten habe wird wurde werden wurden kann konnte
        muss soll will nicht
    """),
    infinitives=("en", "ln", "rn"),
    naming=words("namens genannt als"),
    roles=words("""
        abgeordnete autor bürgermeister general gouverneur kanzler könig königin minister papst
        premierminister prinz prinzessin professor präsident richter schauspieler senator senatorin
        sänger trainer
    """),
    kinds=words("""
        airport akademie bank bay berg bezirk brücke bucht bundesstaat city club college county
        festival film fluss flughafen hafen hospital hotel insel institut institute island kirche
        lake museum palast park partei party provinz region river road school schule see stadion
        stadt street tal theater university universität valley verein zeitung
    """),
    unique=words("größte hauptstadt höchste längste"),
    offices=words("""
        abgeordnete bundeskanzler burgermeister gouverneur minister ministerprasident prasident
        senator
    """),
    bygone=words("ehemalig fruher"),
    qualifiers=words("ehemalig fiktiv früher mutmaßlich stellvertretend"),
    vacuous=words("begriff mensch name objekt organisation ort person unternehmen werk wikimedia"),
    pronouns=words("er"),
    here=phrases("hierzulande, in diesem land, in unserem land, in dieser stadt"),
    years={
        **dict.fromkeys(phrases("letztes jahr, letzten jahr, vergangenen jahr"), -1),
        **dict.fromkeys(phrases("dieses jahr, diesem jahr"), 0),
        **dict.fromkeys(phrases("nächstes jahr, nächsten jahr, kommenden jahr"), 1),
    },
    generic=phrases("das fahrzeug, das tier, die waffe, das gebäude, die krankheit, das gerät"),
    original_note="Im Original: „{words}“, wörtlich „{literal}“.",
)
