import pysubs2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explicitate.core.errors import InputError
from explicitate.core.segment import Budget
from explicitate.core.taxonomy import Placement
from tests.formats.scripted import File, add, put

ASS = """[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
"""


def srt(*cues, seconds=5):
    return "".join(
        f"{n + 1}\n00:{n * seconds // 60:02}:{n * seconds % 60:02},000 --> "
        f"00:{(n + 1) * seconds // 60:02}:{(n + 1) * seconds % 60:02},000\n{text}\n\n"
        for n, text in enumerate(cues)
    )


def ass(*cues):
    events = (
        f"Dialogue: 0,0:00:{n}0.00,0:00:{n}9.00,Default,,0,0,0,,{t}\n" for n, t in enumerate(cues)
    )
    return ASS + "".join(events)


def budgets(segment):
    return [(span.of(segment.translation), room) for span, room in segment.part_budgets]


def test_a_sentence_runs_across_cues_which_never_merge(tmp_path):
    file = File(tmp_path / "a.srt", srt("We met Odile", "Varnac at the\nharbour.", "It rained."))
    assert file.texts == ["We met Odile Varnac at the harbour.", "It rained."]
    assert file.edited({"Odile Varnac": add("the painter ", ", 70,")}) == srt(
        "We met the painter Odile", "Varnac, 70, at the\nharbour.", "It rained."
    )


def test_a_replacement_across_cues_leaves_words_in_both(tmp_path):
    file = File(tmp_path / "a.srt", srt("We climbed 15,000", "feet."))
    assert file.edited({"15,000 feet": put("4,600 m")}) == srt("We climbed 4,600", "m.")


def test_a_long_pause_ends_a_sentence_and_a_title_does_not(tmp_path):
    content = srt("I saw Dr.", "Varnac and") + "3\n00:01:00,000 --> 00:01:02,000\nBrenac\n"
    assert File(tmp_path / "a.srt", content).texts == ["I saw Dr. Varnac and", "Brenac"]


def test_a_budget_is_the_lesser_of_time_and_space(tmp_path):
    quick = File(tmp_path / "a.srt", srt("We met Varnac.", seconds=1))
    slow = File(tmp_path / "a.srt", srt("We met Varnac."))
    narrow = File(tmp_path / "a.srt", srt("We met Varnac."), lines=1, line_length=20)
    fast = File(tmp_path / "a.srt", srt("We met Varnac."), characters_per_second=2)
    rooms = [file.segments[0].part_budgets[0].characters for file in (quick, slow, narrow, fast)]
    assert rooms == [21 - 14, 71 - 14, 20 - 14, 0]


def test_two_speakers_keep_their_lines_and_share_the_time(tmp_path):
    file = File(tmp_path / "a.srt", srt("-Varnac is here.\n- [gasps] Who?", seconds=2))
    assert budgets(file.segments[0]) == [(" Varnac is here.", 5), ("  [gasps] Who?", 5)]
    assert "\n-Mme Varnac is here.\n- [gasps] Who?\n" in file.edited({"Varnac": add("Mme ")})


def test_labels_sounds_and_songs_are_protected(tmp_path):
    file = File(tmp_path / "a.srt", srt("VARNAC: Go! (Ormesse sighs)", "♪ Down the Vourze ♪"))
    assert file.protected == ["VARNAC:", "(Ormesse sighs)", "♪ Down the Vourze ♪"]


def test_parentheses_must_be_asked_for_and_footnotes_cannot_be(tmp_path):
    barred = [
        set(Placement) - File(tmp_path / "a.srt", srt("Hi."), placement=p).segments[0].placements
        for p in (None, "parenthesis", "footnote")
    ]
    both = {Placement.PARENTHESIS, Placement.FOOTNOTE}
    assert barred == [both, {Placement.FOOTNOTE}, both]


def test_a_line_that_grows_too_long_is_wrapped_evenly(tmp_path):
    file = File(tmp_path / "a.srt", srt("<i>They say that the army crossed\nthe Vourze.</i>"))
    assert file.edited({"army": add("victorious northern ")}) == srt(
        "<i>They say that the victorious\nnorthern army crossed the Vourze.</i>"
    )


def test_a_new_line_never_begins_with_a_dash(tmp_path):
    file = File(tmp_path / "a.srt", srt("We met Varnac - and what a day it was"))
    assert file.edited({"Varnac": add("the painter ")}) == srt(
        "We met the painter Varnac -\nand what a day it was"
    )


WORDS = st.lists(st.integers(1, 30).map("x".__mul__), min_size=1, max_size=7).map(" ".join)


@given(st.lists(WORDS.map(lambda line: line[:34].strip()), min_size=1, max_size=2), WORDS)
def test_whatever_is_within_budget_fits_the_screen(tmp_path, lines, gloss):
    file = File(tmp_path / "a.srt", srt("\n".join(lines) + " Varnac"))
    room = file.segments[0].part_budgets[0].characters
    starts = (f" {gloss}"[:size].rstrip() for size in range(room, -1, -1))
    added = next(start for start in starts if len(start) + Budget.surcharge(start) <= room)
    (cue,) = pysubs2.SSAFile.from_string(file.edited({"Varnac": add(after=added)}))
    shown = cue.plaintext.split("\n")
    assert " ".join(shown) == " ".join(lines) + " Varnac" + added
    assert len(shown) <= 2
    assert max(map(len, shown)) <= 42


def test_punctuation_stays_within_right_to_left_marks(tmp_path):
    file = File(tmp_path / "a.srt", "\ufeff" + srt("\u202bפגשנו את ורנאק\u202c\n\u202bבנמל.\u202c"))
    assert file.texts == ["פגשנו את ורנאק בנמל."]
    assert file.edited({"ורנאק": add(after=", ציירת,")}) == "\ufeff" + srt(
        "\u202bפגשנו את ורנאק, ציירת,\u202c\n\u202bבנמל.\u202c"
    )


@pytest.mark.parametrize(
    "content",
    [
        "1\n0:0:1.0->0:0:3.5 X1:10 X2:20\nWe met\nVarnac.\n2\n00:00:04,000 --> 00:00:06,000\n1984",
        "\n\n00:00:01,000 --> 00:00:03,500\n\nWe met  \n\n Varnac.\n\n00:04,0 --> 00:06,0\n1984\n",
    ],
)
def test_subrip_as_people_type_it(tmp_path, content):
    assert File(tmp_path / "a.srt", content).texts == ["We met Varnac.", "1984"]


def test_a_cue_with_bad_times_is_reported_and_kept(tmp_path):
    content = srt("Varnac.") + "2\n00:00:0x,000 --> 00:00:09,000\nVarnac.\n"
    file = File(tmp_path / "a.srt", content)
    assert file.segments[1].error.startswith("line 6: cannot read the times")
    assert file.edited({"Varnac": add("Mme ")}) == content.replace("Varnac", "Mme Varnac", 1)


def test_a_file_without_cues_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"a\.srt: it has no cues"):
        File(tmp_path / "a.srt", "We met Varnac.")


def test_webvtt_keeps_its_notes_names_settings_and_voices(tmp_path):
    content = (
        "WEBVTT\n\nSTYLE\n::cue { color: red }\n\nVarnac\n00:01.000 --> 00:06.000 line:0\n"
        "<v Ada>Tom &amp; <c.red>Varnac</c><00:02.000> met.\n\nNOTE Varnac\n"
    )
    file = File(tmp_path / "a.vtt", content)
    assert file.texts == ["Tom & Varnac met."]
    assert file.edited({"Varnac": add(after=", of R&D -->,")}) == content.replace(
        "</c>", "</c>, of R&amp;D --&gt;,"
    )


def test_substation_keeps_its_overrides_and_leaves_signs_alone(tmp_path):
    sign = r"{\pos(10,20)}La Vigie"
    file = File(tmp_path / "a.ass", ass(r"{\an8}{\i1}La Vigie{\i0}, sir,\Nis out today.", sign))
    assert file.texts == ["La Vigie, sir, is out today.", "La Vigie"]
    output = file.edited({"La Vigie": add("The {very} old weekly newspaper ")})
    assert output == ass(
        r"{\an8}The (very) old weekly newspaper\N{\i1}La Vigie{\i0}, sir, is out today.", sign
    )
    assert len(pysubs2.SSAFile.from_string(output, "ass")) == 2


def test_the_first_mention_is_the_first_in_time(tmp_path):
    first, second = ass("We met", "Varnac.").removeprefix(ASS).splitlines(keepends=True)
    file = File(tmp_path / "a.ass", ASS + second + first)
    assert file.texts == ["We met Varnac."]
    assert file.edited({"Varnac": add("Mme ")}) == ASS + second.replace("Var", "Mme Var") + first


def timed(*cues):
    timing = "00:00:{:02},000 --> 00:00:{:02},000".format
    return "".join(f"{timing(start, end)}\n{text}\n\n" for start, end, text in cues)


RIVER = {"Vourze": add(after=" river")}


def test_layers_are_read_once_and_edited_alike(tmp_path):
    layer = "Dialogue: {},0:00:01.00,0:00:06.00,{},,0,0,0,,{}We crossed{}the Vourze.\n".format
    content = ASS + layer(0, "Glow", r"{\blur4}", "\xa0") + layer(1, "Default", "", r"\N")
    file = File(tmp_path / "a.ass", content)
    assert file.texts == ["We crossed\xa0the Vourze."]
    assert file.edited(RIVER) == content.replace("Vourze", "Vourze river")
    typeset = content.replace(r"\blur4", r"\pos(1,1)")
    assert File(tmp_path / "a.ass", typeset).edited(RIVER) == typeset


@pytest.mark.parametrize("name", ["a.srt", "a.vtt"])
def test_rolling_lines_are_read_once_and_edited_alike(tmp_path, name):
    first, second, third = "we crossed the Vourze", "and met Odile", "Varnac at dusk"
    content = timed(
        (0, 4, first),
        (4, 8, f"{first}\n<i>{second}</i>"),
        (8, 9, second),
        (9, 14, f"{second}\n{third}"),
    )
    file = File(tmp_path / name, content)
    assert file.texts == [f"{first} {second} {third}"]
    edited = file.edited(RIVER | {"Odile Varnac": add("Mme ", ", 70,")})
    for old, new in (("Vourze", "Vourze river"), ("Odile", "Mme Odile"), ("Varnac", "Varnac, 70,")):
        content = content.replace(old, new)
    assert edited == content


@pytest.mark.parametrize("following", ["we crossed the Vourze at dawn", "the Vourze at dawn"])
def test_words_that_repeat_as_a_caption_grows_are_left_alone(tmp_path, following):
    file = File(tmp_path / "a.srt", srt("we crossed the Vourze", following))
    assert "".join(file.protected).count("Vourze") == 2
    assert "dawn" not in "".join(file.protected)


def test_a_line_said_again_later_is_no_copy(tmp_path):
    assert len(File(tmp_path / "a.srt", timed((0, 2, "Go!"), (5, 7, "Go!"))).segments) == 2


def test_cues_on_screen_together_share_time_and_lines(tmp_path):
    def rooms(end):
        file = File(tmp_path / "a.srt", timed((0, end, "We met Varnac."), (0, end, "Where?")))
        return [room for segment in file.segments for _, room in budgets(segment)]

    assert rooms(2) == [(42 - 20) // 2] * 2
    assert rooms(9) == [42 - 14, 42 - 6]
