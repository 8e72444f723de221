"""Coarse kinds of thing, by which two English descriptions are seen to agree or not."""

from collections.abc import Iterable

from explicitate.languages.phrases import Term

PERSON = "person"
PLACE = "place"
WORK = "work"
VEHICLE = "vehicle"
SETTLEMENT = "place/settlement"
AREA = "place/area"
BUILDING = "place/building"
QUARTERS = {"neighborhood", "neighbourhood", "quarter", "district", "suburb", "borough"}
# Where each country has its own arrangements: schools, offices, authorities, divisions.
SYSTEMS = {"group/public", "person/power", AREA, "system"}
BORDER_CROSSING = {"place/water", "place/relief"}

_NOUNS = {
    "person/power": """
        king queen emperor empress prince princess duke duchess count countess monarch ruler sultan
        tsar pharaoh noble nobleman noblewoman aristocrat politician president minister chancellor
        statesman leader dictator governor mayor senator diplomat revolutionary activist viceroy
    """,
    "person/arms": """
        general marshal commander admiral soldier officer conquistador conqueror explorer navigator
        sailor pirate warrior
    """,
    "person/letters": """
        writer author poet novelist playwright dramatist essayist journalist critic historian
        philosopher chronicler scholar theologian translator linguist
    """,
    "person/science": """
        scientist physicist chemist mathematician biologist astronomer physician engineer inventor
        naturalist economist psychologist geographer
    """,
    "person/art": "painter artist sculptor architect designer photographer printmaker",
    "person/music": "composer musician singer songwriter pianist violinist conductor rapper",
    "person/screen": "actor actress director filmmaker comedian humorist presenter screenwriter",
    "person/sport": "player cyclist athlete boxer coach driver striker goalkeeper",
    "person/faith": "pope bishop archbishop cardinal priest saint monk nun prophet apostle",
    "person/myth": "god goddess deity hero heroine nymph titan character",
    SETTLEMENT: """
        city town village commune comune municipality capital settlement seat port resort parish
        suburb borough neighborhood neighbourhood quarter hamlet district
    """,
    AREA: """
        region province department departement county state community voivodeship
        territory area land country kingdom empire duchy colony viceroyalty republic canton oblast
        island archipelago peninsula
    """,
    "place/water": "river tributary stream lake sea bay gulf strait canal waterfall lagoon",
    "place/relief": "mountain range peak volcano hill massif plateau valley desert forest plain",
    BUILDING: """
        palace castle fortress church cathedral temple monastery stadium museum theater theatre
        bridge tower square street building monument prison airport citadel site
    """,
    "group/team": "club team",
    "group/band": "band duo orchestra",
    "group/business": """
        company business enterprise manufacturer conglomerate bank airline brand corporation
        retailer label publisher operator
    """,
    "group/public": """
        party parliament legislature agency ministry council union association society
        institute institution university school academy organization organisation army police
    """,
    "group/people": "people tribe dynasty family civilization",
    "group/media": "newspaper magazine journal weekly daily channel broadcaster network",
    "work/text": "novel book poem play epic story tragedy comedy essay",
    "work/screen": "film series miniseries program programme show game",
    "work/music": "opera album song single anthem hymn symphony ballet",
    "work/image": "painting sculpture statue fresco",
    "event/conflict": "war battle uprising revolution rebellion siege massacre campaign",
    "event/occasion": "festival holiday celebration race competition tournament award prize",
    "vehicle/ship": "ship frigate battleship destroyer warship",
    "vehicle/submarine": "submarine",
    "vehicle/air": "aircraft bomber fighter airliner",
    "vehicle/land": "car automobile train",
    "system": """
        grade qualification diploma degree exam examination certificate student education office
        official position representative rank title assembly meeting subdivision division
        tax law court procedure
    """,
    "food": "dish food dumpling soup stew cake pastry bread cheese sausage dessert drink beverage",
    "sky": "planet moon satellite star constellation asteroid comet galaxy",
    "language": "language dialect",
}
_INSTITUTIONS = {"group/business", "group/public", "group/media"}
_CATEGORY = {noun: category for category, nouns in _NOUNS.items() for noun in nouns.split()}


def categories(nouns: Iterable[Term]) -> set[str]:
    """Categories such as `place/water`, for those of the nouns that have one."""
    found = (_CATEGORY.get(noun.text.lower()) or _CATEGORY.get(noun.key) for noun in nouns)
    return set(filter(None, found))


def are_compatible(a: set[str], b: set[str]) -> bool:
    """Whether one thing may have both sets of categories, though they share none."""
    is_any_person = {PERSON} in (a, b) and PERSON in domains(a) & domains(b)
    return not a or not b or is_any_person or bool(a & _INSTITUTIONS and b & _INSTITUTIONS)


def domains(of: Iterable[str]) -> set[str]:
    """The first halves of categories: `place` for `place/water`."""
    return {category.partition("/")[0] for category in of}
