"""Texts are written with what should be added to them in ‹these marks›."""

import json
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explicitate.core.locale import Audience, Locale
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.core.taxonomy import EditType, Placement, SkipReason, Style
from explicitate.eval.conversions import is_right
from explicitate.llm.encoder import shared_encoder
from explicitate.measurements import are_equivalent, find_quantities
from explicitate.measurements.offers import offers
from explicitate.measurements.settling import Quantities
from tests.world import SHARED

NO_BRACKETS = frozenset(Placement) - {Placement.PARENTHESIS, Placement.FOOTNOTE}


def segment(text, origin="en-US", audience="en-AU", **fields):
    origin = origin and Locale.parse(origin)
    return Segment(text, Audience.parse(audience), source_locale=origin, **fields)


def explain(text, *locales, types=frozenset(EditType), replace=False, encoder=None, **fields):
    found = offers(Quantities(segment(text, *locales, **fields), encoder), types, replace=replace)
    return Result.of(text, [edit for offer in found for edit in list(offer.edits)[:1]])


def check(marked, *locales, **options):
    """The additions are made, and a second run makes none."""
    text = explain(re.sub("‹.*?›", "", marked), *locales, **options).text
    assert re.sub(r"\s", " ", text) == re.sub("[‹›]", "", marked)
    assert explain(text, *locales, **options).text == text


@pytest.mark.parametrize(
    "marked",
    [
        "The pass lies at 12,000 feet‹ (3,700 m)›, the peak at 14,505 feet‹ (4,421 m)›.",
        "It is 26.2 miles‹ (42.2 km)›, and he weighs 165 lbs.‹ (75 kg)› in socks.",
        "A hundred and ten miles‹ (180 km)›, then a mile and a half‹ (2.4 km)›.",
        "Half a mile‹ (800 m)›, 2 1/2 inches‹ (6.4 cm)›, 1-1/2 inches‹ (3.8 cm)›.",
        "Only ¼ mile‹ (400 m)›.",
        "Two to three hundred feet‹ (60–90 m)›, or between 20 and 30 gallons‹ (76–114 litres)›.",
        "It rose in 1950 to 300 feet‹ (90 m)›.",
        "A room of 10 by 12 feet‹ (3 × 3.7 m)›, a sheet of 4 ft x 8 ft‹ (1.2 × 2.4 m)›.",
        "He is 5'11\"‹ (1.80 m)›, she is five foot four‹ (1.63 m)› in her socks.",
        "It fell six feet‹ (1.8 m)› two days later.",
        "The baby weighed 7 lb 6 oz‹ (3.3 kg)›.",
        "At 65 miles an hour‹ (105 km/h)› it does 35 mpg‹ (6.7 L/100 km)›.",
        "It sinks 5 ft/s‹ (1.5 m/s)› and drifts ten miles‹ (16 km)› a day.",
        "They farm 5 million acres‹ (2 million hectares)›, and a 20-acre‹ (8-hectare)› lot.",
        "A 30-foot-high‹ (9 m)› dam, two miles'‹ (3.2 km)› walk from here.",
        "The hole is two feet‹ (60 cm)› deep, and the screen 20 inches‹ (50 cm)› wide.",
        '"We ran 5 miles‹ [8 km]›," she said (or 9,000 yards‹ [8,200 m]› away).',
        "It fell to -4°F‹ (−20°C)›. Later it rose 18°F‹ (10°C)›.",
        "It is 9°F‹ (5°C)› above normal, and 90°F above the stove.",
        "It warmed by 18°F‹ (10°C)› to 50°F‹ (10°C)›.",
        "It was 95 degrees‹ Fahrenheit (35°C)› outside. At night it was 60°‹F (16°C)›.",
        "The sub dived to 500 feet‹ (150 m deep)›.",
        "The hawk dived to 200 feet‹ (60 m)›.",
        "It is three and a quarter inches‹ (8.3 cm)› wide, or 2 and 3/4 miles‹ (4.4 km)› away.",
        "A pan of 9*13 inches‹ (23 × 33 cm)›.",
    ],
)
def test_american_measures_become_metric(marked):
    check(marked)


@pytest.mark.parametrize(
    "text",
    [
        "He stood on his own two feet, and put one foot in front of the other.",
        "They went the whole nine yards, and now he is six feet under.",
        "She has a ton of work, and would not budge an inch.",
        "The fine was 200 pounds.",
        "A 55-inch TV, a 12-ounce can, and two pints at the pub.",
        "Three Mile Island",
        "He has size 9 feet.",
        "He was stopped on the 20-yard line.",
        "Turn 90 degrees in the heat. It was 45 degrees from vertical.",
        "She has two degrees in physics and a hot temper.",
        "Global warming must stay under 2 degrees.",
        "A few hundred feet, or a fifth of a mile wide.",
        "It is 2·5 miles, or 5/6 miles.",
        "From 13 to 14,000 feet.",
        "I earned 50,000 miles.",
        "It is 26.2 miles, or 42 km, and 3 miles (about 8 km), and 5 km (3 miles).",
        "It costs 40 Canadian dollars, or HK$200.",
    ],
)
def test_look_alikes_and_doubtful_numbers_are_left(text):
    check(text)


@pytest.mark.parametrize(
    ("origin", "audience", "marked"),
    [
        ("en-US", "en-GB", "At 70 mph for 9 miles, he is six foot two, at 90°F‹ (32°C)›."),
        ("de", "en-GB", "He drove 50 km‹ (31 miles)›, and swam 500 metres."),
        ("en-GB", "en-AU", "10 gallons‹ (45 litres)› weigh 500 tons‹ (510 tonnes)›."),
        ("en-US", "en-AU", "10 gallons‹ (38 litres)› weigh 500 tons‹ (450 tonnes)›."),
        ("en", "en-AU", "10 gallons‹ (38 litres)›, 500 tons, $5, and 30 degrees in the shade."),
        (None, "en-AU", "10 gallons, 500 tons and 5 miles‹ (8 km)›."),
        ("en-GB", "en-GB", "It was 90°F."),
        ("en-GB", "en-US", "He weighs 14 stone‹ (196 lb)›. Two stones lay there."),
        ("en-GB", "en-US", "It holds 40 litres‹ (11 US gal)›, or 20 gallons‹ (24 US gal)›."),
        ("en-GB", "en-US", "It is worth £5m to 5m people."),
        ("fr", "en-US", "He is 1.85 m‹ (6 ft 1 in)› tall and weighs 80 kg‹ (176 lb)›."),
        ("fr", "en-US", "It was 30 degrees‹ Celsius (86°F)› in the shade."),
        ("fr", "en-US", "With climate change it fell to 3°C."),
        ("fr", "en-US", "She won the 100-metre final with a 9mm pistol and a 2-litre engine."),
        ("de", "en-US", "At 900 metres‹ (3,000 feet)›, 30 cm‹ (12 inches)› of snow fell."),
        ("en", "de", "Es stieg um 9 °F‹ (5 °C)›. Es stieg auf Werte um 41 °F‹ (5 °C)›."),
        ("en", "de", "Eine 30-Fuß-Mauer‹ (9 m)›, zweieinhalb Meilen‹ (4 km)›, zwei Füße."),
        ("en", "de", "„Es sind 2.500 Meilen‹ [4.000 km]›“, oder 1,200 Meilen."),
        ("en", "de", "Ein 27-Zoll-Monitor kostet 200 Pfund."),
        ("en-US", "de", "Es waren 35 Grad im Schatten."),
        (
            "en",
            "fr",
            "À 60 miles à l'heure‹ (97 km/h)›, sur 5 millions d'acres‹ (2 millions d’hectares)›.",
        ),
        (
            "en",
            "fr",
            "Il a lu 200 livres. Il pèse 200 livres‹ (90 kg)›. Il a 3 000 pieds de vigne.",
        ),
        ("en", "fr", "La température a augmenté de 9 °F‹ (5 °C)›. Elle a baissé de 60 à 40 °F."),
        ("en", "es", "Miles de personas, a dos millas y media‹ (4 km)›, con los dos pies."),
        ("en", "es", "Bajó unos 30 metros (100 pies)."),
        ("en", "es-MX", "A 1,500 millas‹ (2,400 km)›."),
        ("en", "it", "Su due piedi, tra le 20 e le 30 miglia‹ (32–48 km)›."),
        ("en", "pt-PT", "A 1500 milhas‹ (2 400 km)›, por 200 libras esterlinas."),
        ("en", "pl", "Leży 120 mil‹ (190 km)› stąd, za 40 funtów."),
    ],
)
def test_units_and_wording_follow_both_locales(origin, audience, marked):
    check(marked, origin, audience)


@pytest.mark.parametrize(
    ("source", "marked"),
    [
        ("It came to 20 lb.", "Es kam auf 20 Pfund‹ (9 kg)›."),
        ("It came to £20.", "Es wog 20 Pfund."),
        ("It's a 27-inch monitor.", "Er hat 27 Zoll."),
        ("It was 40°F outside.", "Draußen waren es 40 Grad‹ Fahrenheit (4 °C)›."),
        ("It was 40 degrees outside.", "Draußen waren es 40 Grad."),
        ("It was 140 degrees outside.", "Draußen waren es 60 Grad."),
        ("It is 30 km long.", "Er ist 19 Meilen lang."),
    ],
)
def test_the_source_settles_doubt(source, marked):
    check(marked, "en-US", "de", source=source)


def test_a_german_pound_is_not_an_english_one():
    check("He weighed 5 pounds of plums.", "de", "en-AU", source="Er wog 5 Pfund Pflaumen.")


def test_subtitles_use_commas():
    marked = "We walked 5 miles‹, or 8 km,› past a 30-foot wall, then 2 miles‹, or 3.2 km›."
    check(marked, placements=NO_BRACKETS)
    check("On a fait 50 miles‹, soit 80 km›.", "en", "fr", placements=NO_BRACKETS)


@pytest.mark.parametrize(
    ("audience", "text", "replaced"),
    [
        ("en-AU", "An 8-foot wall, a 60-foot tree.", "A 2.4-metre wall, an 18-metre tree."),
        ("en-AU", "Between 20 and 30 miles.", "Between 32 and 48 km."),
        ("en-AU", '"It is 5 miles."', '"It is 5 miles [8 km]."'),
        ("es", "A 5 millas. Unas 50 millas.", "A 8 km. Unas 50 millas (80 km)."),
    ],
)
def test_replacing_keeps_the_grammar_and_quotations(audience, text, replaced):
    assert explain(text, "en-US", audience, replace=True).text == replaced


@pytest.mark.parametrize(
    ("origin", "audience", "marked"),
    [
        ("en-US", "en-AU", "It was 20 below zero Fahrenheit‹ (−29°C)›."),
        (
            "en-US",
            "en-AU",
            "It was 20 below 0°F‹ (−29°C)›, then 10 above zero F‹ (−12°C)› and cold.",
        ),
        ("fr", "en-US", "It was forty below zero Celsius‹ (−40°F)›."),
        ("fr", "en-US", "It was 20 degrees below zero Celsius‹ (−4°F)›."),
        ("fr", "en-US", "It rose 3 degrees above zero Celsius‹ (37°F)›."),
        ("en", "de", "Es waren 20 Grad unter null Fahrenheit‹ (−29 °C)›."),
        ("en", "fr", "Il faisait 20 sous zéro Fahrenheit‹ (−29 °C)›."),
        ("en", "es", "Hacía 20 grados bajo cero Fahrenheit‹ (−29 °C)›."),
        ("en", "it", "Faceva 20 sotto zero Fahrenheit‹ (−29 °C)›."),
        ("en", "pt", "Fazia 20 graus negativos Fahrenheit‹ (−29 °C)›."),
        ("fr", "en-US", "It works from -10 to +40°C‹ (14–104°F)›."),
        ("en", "de", "Bei minus 4 bis plus 50 °F‹ (−20 bis 10 °C)›."),
        ("fr", "en-US", "The temperature gradient is 3°C per 100 m, or 3°C/100 m."),
        ("fr", "en-US", "The temperature trend is -2°C per decade."),
        ("en", "fr", "La température est de 9 °F tous les 1000 pieds."),
    ],
)
def test_a_temperature_keeps_its_sign_and_its_sense(origin, audience, marked):
    check(marked, origin, audience)


@pytest.mark.parametrize(
    ("audience", "marked"),
    [
        ("en-AU", "It makes 400 pound-feet, 400 lb-ft, 400 lb ft, 400 lb·ft or 400 lb.ft."),
        ("en-AU", "Use 80 foot-pounds, 80 ft-lbs, 80 foot pounds or an 80-foot-pound wrench."),
        ("en-AU", "It is 3,000 acre-feet, 3,000 acre feet, 500 ton-miles or 50 foot-candles."),
        ("en-AU", "It is 32 feet per second squared, 32 ft s⁻¹, 10 mi^2 or 10⁶ miles."),
        ("en-AU", "The scale is 6 inches to the mile."),
        ("en-AU", "It does 12 miles to the gallon‹ (20 L/100 km)›."),
        ("en-AU", "A 30-foot‹ (9 m)› stone wall, and a 100 mile-long‹ (160 km)› road."),
        ("de", "Es sind 80 Fuß-Pfund und 3000 Acre-Fuß."),
        ("fr", "Il fournit 400 lb-pi et 3000 acres-pieds."),
        ("es", "Son 3000 acres-pie y 400 lb pie."),
        ("it", "Sono 3000 acri-piede. Fa 50 miglia‹ (80 km)› l'anno."),
        ("pt", "São 3000 acres-pés."),
    ],
)
def test_no_term_of_a_larger_unit_is_converted_alone(audience, marked):
    check(marked, "en-US", audience)


@pytest.mark.parametrize(
    ("audience", "marked"),
    [
        ("de", "Er zahlte 500 Zoll an der Grenze. Es ist 20 Zoll‹ (50 cm)› breit."),
        ("fr", "500 pouces bleus. Un vers de douze pieds. Il est à 300 pieds‹ (90 m)›."),
        ("es", "Lleva tres galones en la manga. Tiene tres cuartos."),
        ("it", "Ha tre galloni sulla manica. Un verso di dodici piedi. 500 pollici in su."),
        ("pt", "Tem três galões na manga. Um verso de doze pés."),
        ("en-AU", "A centipede has 100 feet, and runs. They mowed 12 yards."),
        ("en-AU", "Her mind was going 100 miles an hour."),
        ("en-AU", "Her car was going about 100 miles an hour‹ (160 km/h)›."),
        ("es", "Su mente iba a 100 millas por hora."),
    ],
)
def test_an_everyday_word_needs_a_cue_of_measuring(audience, marked):
    check(marked, "en-US", audience)


def test_the_source_shows_that_an_everyday_word_is_a_unit():
    check("Er nahm 20 Zoll‹ (50 cm)›.", "en-US", "de", source="He took 20 inches.")


@pytest.mark.parametrize(
    ("origin", "audience", "text", "replaced"),
    [
        ("en-US", "en-AU", "He bought a half-mile track.", "He bought an 800-metre track."),
        ("en-US", "en-AU", "On a quarter-acre lot.", "On a 1,000-square-metre lot."),
        ("en-US", "en-AU", "A hundred-mile trip.", "A 160-kilometre trip."),
        ("en-US", "en-AU", "On a half mile track.", "On a half mile (800 m) track."),
        ("en-US", "en-AU", "He is 6-foot-4, 250 lbs", "He is 1.93 m, 113 kg"),
        ("en-US", "en-AU", "It does 12 miles to the gallon.", "It does 20 L/100 km."),
        (
            "en-US",
            "en-AU",
            "In 1990 I ran 5 miles in 40 minutes.",
            "In 1990 I ran 8 km in 40 minutes.",
        ),
        ("en-US", "en-AU", "It is 5 miles, not 6.", "It is 5 miles (8 km), not 6."),
        ("fr", "en-US", "The 20 km of Paris is a race.", "The 20 km of Paris is a race."),
        ("fr", "en-US", "Some 50 km of road is new.", "Some 31 miles of road is new."),
        ("fr", "en-US", "His 50 km walk.", "His 50 km (31 miles) walk."),
        ("fr", "en-US", "It was 20 degrees below zero Celsius.", "It was −4°F."),
        ("fr", "en-US", "It works from -10 to +40°C.", "It works from 14 to 104°F."),
        ("fr", "en-US", "From 10 to about 40°C.", "From 10 to about 40°C (104°F)."),
        ("en", "de", "Eine halbe Meile lange Piste.", "Eine halbe Meile (800 m) lange Piste."),
    ],
)
def test_a_conversion_is_added_unless_replacing_is_surely_right(origin, audience, text, replaced):
    assert re.sub(r"\s", " ", explain(text, origin, audience, replace=True).text) == replaced


@pytest.mark.parametrize(
    ("audience", "marked"),
    [
        ("en-AU", "He is 6 feet tall‹, or 1.8 m›."),
        ("en-AU", "It is 5 miles long‹, or 8 km,› and 10 miles away‹, or 16 km›."),
        ("en-AU", "It is 5 miles‹, or 8 km,› away from here."),
        ("de", "Er ist 6 Fuß groß‹, also 1,8 m›."),
        ("fr", "Il fait 6 pieds de haut‹, soit 1,8 m›."),
        ("es", "Mide 6 pies de alto‹, es decir, 1,8 m›."),
        ("it", "È a 5 miglia di distanza‹, cioè 8 km›."),
        ("pt", "Tem 6 pés de altura‹, ou seja, 1,8 m›."),
    ],
)
def test_commas_do_not_part_a_measure_from_its_dimension(audience, marked):
    check(marked, "en-US", audience, placements=NO_BRACKETS)


def test_each_type_stands_alone():
    text = "The sub dived to 500 feet. It was 95 degrees outside."
    added = {
        kind: [(edit.type, edit.after) for edit in explain(text, types={kind}).edits]
        for kind in (EditType.CONVERSION, EditType.DIMENSION, EditType.UNIT, EditType.HYPERNYM)
    }
    assert added == {
        "MEAS-CONV": [("MEAS-CONV", " (150 m)"), ("MEAS-CONV", " (35°C)")],
        "MEAS-DIM": [("MEAS-DIM", " deep")],
        "MEAS-SPEC": [("MEAS-SPEC", " Fahrenheit")],
        "ENT-HYP": [],
    }


def test_an_edit_shows_its_arithmetic():
    (edit,) = explain("It is 12,000 feet.").edits
    assert (edit.style, edit.placement) == (Style.ADD, Placement.PARENTHESIS)
    assert [(e.source, e.text) for e in edit.evidence] == [
        ("calculation", "12000 foot = 3657.6 meter")
    ]


@pytest.mark.parametrize(
    ("origin", "source", "audience", "marked"),
    [
        ("de", "Es kostete 40 US-Dollar.", "en-GB", "It cost ‹US›$40."),
        ("es", "Cuesta 40 pesos mexicanos.", "en-US", "It costs 40‹ Mexican› pesos."),
        ("en", "It cost US$4 million.", "fr", "Il a coûté 4 millions de dollars‹ américains›."),
        ("en", "He paid 40 CAD.", "de", "Er zahlte 40 Dollar‹ (Kanadische Dollar)›."),
        ("en", "He paid US$40, or CA$40.", "de", "Er zahlte 40 Dollar."),
        ("en", "He paid US$40 and $7.", "de", "Er zahlte noch 7 Dollar."),
        ("es-AR", "El banco prestó $9.", "en-US", "The bank lent $9."),
        ("en-US", "", "en-AU", "Move $1 to $2."),
    ],
)
def test_a_currency_is_named_only_where_the_source_names_it(origin, source, audience, marked):
    check(marked, origin, audience, source=source)


def test_a_currency_is_one_topic_even_where_it_is_named():
    bare, named = (
        next(offers(Quantities(segment(text, source="US$5")), set(EditType), replace=False))
        for text in ("$5", "US$5 or $6")
    )
    assert bare.topic == named.topic is not None
    assert named.skip is SkipReason.ALREADY_EXPLAINED


@pytest.mark.parametrize(
    ("audience", "text"),
    [
        ("en-AU", "By June 3 250 miles were paved. Leg 2 - 14 miles. On Apollo 8 to 90 miles."),
        ("en-AU", "Gate 12\n200 feet away. In 1990 miles of track closed."),
        ("en-AU", "It is 2.962 miles away, 5 ± 2 miles, or 3 x 5 miles."),
        ("en-AU", "It is 5, 10 or 15 miles away, or two miles and a quarter."),
        ("en-AU", "Twenty five-foot poles. They led 3-1 miles from home."),
        ("en-AU", "It was 20 below zero to 50°F. It was 60°F below. It was – 60°F."),
        ("en-AU", "It was minus 10 to 15°F. It rose by 5 to 60°F."),
        ("en-AU", "The gap between 50°F and 70°F."),
        ("en-AU", "It holds 8 gallons (imperial), and saves 6 mpg."),
        ("cs", "Bylo minus 60 °F. Od 5 do 10 mil."),
        ("zh", "他走了1万5000英里，又走了5到10英里和3英里半。"),
        ("ja", "5マイルストーン"),
    ],
)
def test_the_whole_number_or_nothing(audience, text):
    assert explain(text, "en-US", audience).edits == []


@pytest.mark.parametrize(
    ("audience", "marked"),
    [
        ("zh", "他走了120英里‹（190公里）›，山高3000英尺‹（910米）›。"),
        ("ja", "彼は10マイル‹ (16 km)›走った。"),
        ("th", "เขาเดิน10ไมล์‹ (16 กม.)›ทุกวัน"),
        ("fr", "Il fait au moins 50 °F‹ (10 °C)›. Il fait moins 4 °F‹ (−20 °C)›."),
    ],
)
def test_numbers_are_read_as_each_language_writes_them(audience, marked):
    check(marked, "en-US", audience)


@pytest.mark.parametrize(
    ("origin", "audience", "marked"),
    [
        ("en-US", "en-AU", "She has lost 25 pounds‹ (11 kg)› on her diet."),
        ("en-US", "en-AU", "The two probes differ by less than 9°F‹ (5°C)›."),
        ("fr", "en-US", "A temperature change of 5°C‹ (9°F)› cracks the glass."),
        ("en-US", "en-AU", "It was a cool 50°F‹ (10°C)›."),
        ("en-US", "en-AU", "He lost 700 pounds at roulette."),
        ("en-US", "en-AU", "The hot dancer turned 120 degrees."),
        ("en-US", "fr", "Il a relié 30 livres."),
    ],
)
def test_the_head_converts_where_it_is_sure(origin, audience, marked):
    check(marked, origin, audience, encoder=shared_encoder())


def test_only_an_ambiguous_foreign_unit_costs_an_encoder_call():
    class Unasked:
        def __getattr__(self, name):
            raise LookupError(name)

    check("We walked 5 miles‹ (8 km)› and 100 metres.", encoder=Unasked())
    with pytest.raises(LookupError):
        explain("It came to 20 pounds.", encoder=Unasked())


def test_quantities_are_compared_across_languages():
    (feet,) = find_quantities("nine thousand feet", Locale("en"))
    near, far = find_quantities("2,7 km oder auch 9.000 m", Locale("de"))
    assert are_equivalent(feet, near)
    assert not are_equivalent(feet, far)


@given(
    st.one_of(st.integers(5, 900_000), st.integers(1, 999).map(lambda n: n / 10 + 0.05)),
    st.sampled_from(["miles", "feet", "inches", "lbs", "acres", "square miles", "gallons", "mph"]),
)
def test_the_arithmetic_agrees_with_an_independent_table(number, unit):
    text = f"It measures {round(number, 2):,} {unit}."
    (edit,) = explain(text).edits
    assert is_right(edit, text)


PIECES = """0 1 5 -3 2.5 1,200 1/2 ½ two hundred million a half and to by x - / ( ) " ' ° $ . ,
per hour litres feet foot in miles pounds degrees °F °C km m mpg gallons
stone warmer outside weighs Meilen pieds"""


@given(
    st.lists(st.sampled_from(PIECES.split()), max_size=9).map(" ".join),
    st.sampled_from([("en-US", "en-AU"), ("en-GB", "en-US"), ("en", "de"), (None, "fr")]),
    st.booleans(),
)
def test_any_jumble_gives_ordered_edits(text, locales, replace):
    result = explain(text, *locales, replace=replace)
    for edit in result.edits:
        if edit.style is Style.ADD:
            assert edit.text == edit.before + text[edit.start : edit.end] + edit.after


def test_pint_loads_only_for_a_conversion():
    program = (
        "import sys; from tests.test_measurements import explain;"
        "explain('We walked 5 km for $5.'); sys.exit('pint' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.skipif(not SHARED.exists(), reason="needs the cases in ../shared")
def test_the_shared_cases():
    for case in map(json.loads, (SHARED / "cases" / "measures.jsonl").read_text().splitlines()):
        text = case["translation"]
        result = explain(text, case["from"], case["audience"], source=case.get("source", ""))
        edited = {text[edit.start : edit.end]: edit.text for edit in result.edits}
        for words, pattern in case.get("explain", {}).items():
            assert any(words in span and re.search(pattern, new) for span, new in edited.items())
        assert not any(words in span for words in case.get("leave", []) for span in edited)
        assert not re.search(case.get("never", "(?!)"), result.text)


@pytest.mark.skipif(not SHARED.exists(), reason="needs the cases in ../shared")
@pytest.mark.parametrize("encoder", [None, shared_encoder()], ids=["rules", "agent"])
def test_no_tricky_shared_case_is_converted_wrongly(encoder):
    for case in map(json.loads, (SHARED / "cases" / "quantities.jsonl").read_text().splitlines()):
        result = explain(case["translation"], case.get("from"), case["audience"], encoder=encoder)
        assert not result.edits or re.search(case["only"] or "(?!)", result.text), result.text


def test_a_soft_hyphen_ends_no_unit():
    assert find_quantities("We walked 12 mi\xadles, and saw 2 foot\xadballers.", Locale("en")) == []
