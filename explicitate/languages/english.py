"""English."""

import re

from explicitate.languages.grammar import Grammar, phrases, words

_VOWEL_SOUND = re.compile(
    r"(?!(?i:eu|uni|us[eu]|ut[io]|uk|ur[aiu]|ug|one\b|once)|U\b|U[A-Z.])(?i:[aeiou]|hon|hour|heir)"
    r"|8|1[18](\d\d)?(?!\d)|[FHLMNRSX](?![a-zà-ž])"
)
_NOMINAL_LY = ("family", "daily", "weekly", "monthly", "assembly", "supply")
_ADVERBS = words("""
    also best earlier later next now often once overnight soon still today tomorrow tonight twice
    well yesterday
""")
_IRREGULAR_PASTS = words("""
    awoke bent bit bitten bled blew blown burnt crept drank dug eaten fed forbade forgave forgot
    froze gone hid hidden hurt knelt leapt learnt lit ridden risen shut slept slew slid sprang stole
    stolen stuck swam torn tore understood wept woke
    arose ate beat became began begun bore born borne bought broke broken brought built came caught
    chose chosen cut dealt drawn drew driven drove fell felt fled flew flown fought found gave given
    got grew grown heard held hit hung kept knew known laid lay led left lent let lost made meant
    met overcame overthrew paid put quit ran read rode rose said sang sank sat saw seen sent set
    shook shot shown sold sought spent spoke spoken stood struck sung swept swore taken taught
    thought threw thrown told took undertook underwent went withdrew won wore worn written wrote
""")
_PROPER_ADJECTIVES = words("""
    arab arabic atlantic baltic baroque bourbon byzantine catholic celtic gallic germanic gothic
    hispanic homeric islamic latin nazi nordic norse orthodox pacific protestant romantic semitic
    slavic soviet teutonic turkic
""")


def _indefinite_article(word: str) -> str:
    return "an" if _VOWEL_SOUND.match(word) else "a"


def _is_verb_form(word: str) -> bool:
    # Forms in -s may be plurals, and forms in -ing often modify nouns.
    return word in _IRREGULAR_PASTS or (word.endswith("ed") and len(word) > 3)


def _is_proper_adjective(word: str) -> bool:
    word = word.lower()
    is_common = word.endswith(("urban", "human", "politan", "cian", "parish"))
    return word in _PROPER_ADJECTIVES or (word.endswith(("an", "ish", "ese")) and not is_common)


def _is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.endswith("ly") and not word.endswith(_NOMINAL_LY))


# Wikidata's classes follow each country's statutes.
_JARGON = {
    r"(?:urban|urban-rural) (?:municipality|gmina|commune)|urban-type settlement": "town",
    r"(?:core|designated|special|big|(?:prefecture|county)-level|sub-provincial) city": "city",
    r"(?:human settlement|census-designated place|unincorporated community)": "place",
    r"association football": "football",
    r"administrative territorial entity": "area",
    r"autonomous community": "region",
    r"voivodeship": "province",
}


def _plain(description: str) -> str:
    for jargon, word in _JARGON.items():
        description = re.sub(rf"\b(?:{jargon})\b", word, description)
    return description


_DEMONYMS = """
afghan:AF albanian:AL algerian:DZ american:US us:US usa:US angolan:AO argentine:AR argentinian:AR
armenian:AM australian:AU austrian:AT azerbaijani:AZ bangladeshi:BD belarusian:BY belgian:BE
bolivian:BO bosnian:BA brazilian:BR british:GB uk:GB britain:GB english:GB england:GB scottish:GB
scotland:GB welsh:GB wales:GB bulgarian:BG cambodian:KH cameroonian:CM canadian:CA chilean:CL
chinese:CN colombian:CO croatian:HR cuban:CU cypriot:CY czech:CZ danish:DK dominican:DO dutch:NL
ecuadorian:EC egyptian:EG emirati:AE estonian:EE ethiopian:ET filipino:PH philippine:PH finnish:FI
french:FR gabonese:GA german:DE ghanaian:GH greek:GR guatemalan:GT haitian:HT honduran:HN
hungarian:HU icelandic:IS indian:IN indonesian:ID iranian:IR iraqi:IQ irish:IE israeli:IL
italian:IT ivorian:CI jamaican:JM japanese:JP jordanian:JO kazakh:KZ kenyan:KE kuwaiti:KW
latvian:LV lebanese:LB libyan:LY lithuanian:LT macedonian:MK malagasy:MG malaysian:MY malian:ML
maltese:MT mexican:MX moldovan:MD mongolian:MN montenegrin:ME moroccan:MA mozambican:MZ nepali:NP
nicaraguan:NI nigerian:NG norwegian:NO pakistani:PK palestinian:PS panamanian:PA paraguayan:PY
peruvian:PE polish:PL portuguese:PT qatari:QA romanian:RO russian:RU rwandan:RW salvadoran:SV
saudi:SA senegalese:SN serbian:RS singaporean:SG slovak:SK slovenian:SI slovene:SI somali:SO
spanish:ES sudanese:SD swedish:SE swiss:CH syrian:SY taiwanese:TW tanzanian:TZ thai:TH tunisian:TN
turkish:TR turkey:TR ugandan:UG ukrainian:UA uruguayan:UY uzbek:UZ venezuelan:VE vietnamese:VN
yemeni:YE zambian:ZM zimbabwean:ZW korean:KR korea:KR south_korean:KR north_korean:KP
south_african:ZA sri_lankan:LK costa_rican:CR puerto_rican:PR
"""

ENGLISH = Grammar(
    definite_article="the",
    indefinite_article=_indefinite_article,
    articles=words("a an the"),
    determiners=words("a an the this these those his her its their our my your each every another"),
    prepositions=words("""
        about above across after against along alongside among around as at before behind below
        beside between beyond by despite during for from in including inside into like near of off
        on onto outside over past since through throughout to toward towards under unlike until upon
        via with within without
    """),
    genitives=words("of"),
    locatives=words("in at"),
    conjunctions=words("and or nor &"),
    relatives=words("who whom whose which where that when while because although though if but"),
    restrictives=words("that"),
    pro_nouns=words("one ones"),
    copulas=words("is was are were"),
    auxiliaries=words("""
        are be been can could did do does had has have is may might must not shall should to was
        were will would
    """),
    is_verb_form=_is_verb_form,
    is_participle=lambda word: word.endswith("ing") and len(word) > 5,
    is_adverb=_is_adverb,
    is_proper_adjective=_is_proper_adjective,
    naming=words("called named renamed nicknamed dubbed titled entitled as name word term"),
    honorifics=words("mr mrs ms miss dr sir dame"),
    roles=words("""
        actor actress admiral ambassador archbishop architect artist author baron bishop brother
        captain cardinal chairman chancellor coach colonel commander composer count countess cyclist
        daughter defender dictator director duchess duke earl emperor empress explorer father
        footballer general goalkeeper god goddess governor hetman historian husband journalist judge
        king leader lieutenant marquis marshal mayor midfielder minister mother musician novelist
        painter philosopher player poet politician pope president prince princess producer professor
        queen saint scientist secretary senator singer sister son striker sultan tsar wife winger
        writer
    """),
    kinds=words("""
        abbey academy airport album archipelago avenue award band bank basilica battle bay bridge
        canal cape capital castle cathedral championship channel chapel church city club coast
        college commune company conservatory county cup department desert district duchy dynasty
        empire festival film forest gallery gulf highway hill hospital hotel institute island isle
        kingdom lake library magazine massif ministry monastery mount mountain municipality museum
        neighborhood neighbourhood newspaper novel observatory ocean opera orchestra palace park
        peninsula plain plateau port prize province railway range region republic river road school
        sea song square stadium station strait street temple theater theatre tower town treaty
        university valley village voivodeship volcano
    """),
    named_by_genitive=words("""
        archipelago arrondissement canton city commune county department district duchy département
        island isle kingdom municipality port province region republic state town village
        voivodeship
    """),
    head_nouns=words("river mountains desert peninsula valley strait canal archipelago dynasty"),
    unique=words("""
        best biggest capital central chancellor chief daughter deepest duke emperor empress father
        first founder governor greatest head highest husband king largest last leader legislature
        longest lower main mayor minister most mother northernmost official oldest only parliament
        pope premier president prince principal queen ruler seat second smallest son southernmost
        tallest third upper wife
    """),
    offices=words("""
        ambassador chairman chairwoman chancellor deputy governor mayor minister premier president
        secretary senator speaker
    """),
    posts=words("chief head leader member"),
    bygone=words("former ex late"),
    institutions=words("""
        assembly benefit certificate council court degree diploma district division education exam
        examination grade law ministry office official qualification rank representative school
        student subdivision tax title university
    """),
    plain=_plain,
    qualifiers=words("""
        acting alleged anti defunct deputy ex fictional fifth former fourth legendary mythical
        mythological non not one proposed second third vice
    """),
    vacuous=words("""
        article association business concept date division enterprise entity group human institute
        leader locality location man name nation nationality object organisation organization page
        people person place recurring settlement surname thing wikimedia woman work
        kind left right system tributary type
    """),
    synonyms={
        "footballer": "football player",
        "soccer": "football",
        "author": "writer",
        "organisation": "organization",
        "movie": "film",
    },
    former="former",
    demonyms=dict(pair.replace("_", " ").split(":") for pair in _DEMONYMS.split()),
    pronouns=words("he she"),
    here=phrases("in this country, in our country, in this city"),
    years={"last year": -1, "this year": 0, "next year": 1},
    generic=phrases("the vehicle, the animal, the weapon, the building, the disease, the device"),
    original_note="In the original: “{words}”, literally “{literal}”.",
)
