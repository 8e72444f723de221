"""Locks, limits and format strings in CAT files."""

import shutil
import subprocess

import polib
import pytest

from tests.formats.scripted import File, add
from tests.formats.test_bilingual import HEADER, PAPER, tmx, unit, xliff, xliff2


def po(flags, text):
    return f'{HEADER}#, {flags}\nmsgid "{text}"\nmsgstr "{text}"\n'


def segments(*targets, attributes="", state=""):
    segment = "<x:segment{}><x:source>.</x:source><x:target>{}</x:target></x:segment>"
    return (
        f"<x:unit id='1'{attributes}>{''.join(segment.format(state, t) for t in targets)}</x:unit>"
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.po", po("fuzzy, read-only", "La Vigie")),
        ("a.xlf", xliff(unit("La Vigie", " weblate-flags='read-only'"))),
        ("a.mqxliff", xliff(unit("La Vigie", " mq:locked='locked'"))),
        ("a.mqxliff", xliff(unit("La Vigie", " mq:status='Proofread' translate='yes'"))),
        ("a.xlf", xliff2(segments("La Vigie", state=" state='reviewed'"))),
        ("a.xlf", xliff2(segments("La Vigie", state=" state='translated' subState='a:locked'"))),
        ("a.xlf", xliff2(segments("<x:pc id='1' slr:sizeRestriction='9'>La Vigie</x:pc>"))),
        (
            "a.tmx",
            tmx({"fr-FR": "Oui", "en": "La Vigie"}).replace(
                "<tu>", "<tu><prop type='x-ConfirmationLevel'>ApprovedSignOff</prop>"
            ),
        ),
    ],
)
def test_what_is_locked_or_signed_off_is_left_alone(tmp_path, name, content):
    file = File(tmp_path / name, content)
    assert (file.protected, file.edited(PAPER)) == (["La Vigie"], content)


def test_trados_locks_single_segments(tmp_path):
    states = {"1": "locked='true'", "2 a": "conf='ApprovedTranslation'", "3": "conf='Translated'"}
    marks = (f"<mrk mtype='seg' mid='{n.replace(' ', '_x0020_')}'>Line {n}.</mrk>" for n in states)
    listed = "".join(f"<sdl:seg id='{n}' {state}/>" for n, state in states.items())
    content = unit(" ".join(marks)).replace(
        "</target>", f"</target><sdl:seg-defs>{listed}</sdl:seg-defs>"
    )
    assert File(tmp_path / "a.sdlxliff", xliff(content)).protected == ["Line 1.", "Line 2 a."]


@pytest.mark.parametrize(
    ("name", "content", "budgets"),
    [
        ("a.po", po("c-format, max-length:30", "<b>Café</b>"), [19]),
        ("a.po", po("max-size:500:2", "Café"), [0]),
        ("a.xlf", xliff(unit("Café", " maxwidth='300'")), [0]),
        ("a.xlf", xliff(unit("Café", " maxbytes='25'")), [5]),
        (
            "a.xlf",
            xliff(f"<group size-unit='char' maxwidth='9'>{unit('Café') * 2}</group>"),
            [5, 5],
        ),
        ("a.xlf", xliff(unit("Café", " mq:maxlengthchars='9'")), [5]),
        ("a.xlf", xliff(unit("Café", " mq:maxlengthchars='-1'")), [None]),
        ("a.xlf", xliff2(segments("Café", "Thé", attributes=" s:sizeRestriction='2,17'")), [5, 5]),
        ("a.xlf", xliff2(segments("Café", attributes=" s:sizeRestriction='2,*'")), [None]),
        (
            "a.xlf",
            xliff2(
                "<s:profiles storageProfile='xliff:utf16'/>"
                f"<x:group s:storageRestriction='32'>{segments('Café') * 2}</x:group>"
            ),
            [2, 2],
        ),
    ],
)
def test_a_limit_on_length_is_a_budget(tmp_path, name, content, budgets):
    assert [segment.budget for segment in File(tmp_path / name, content).segments] == budgets


@pytest.mark.parametrize(
    ("flag", "code", "written"),
    [
        ("java-format", "{0}", "l''an '{'5%'}' ~"),
        ("csharp-format", "{0}", "l'an {{5%}} ~"),
        ("python-brace-format", "{a}", "l'an {{5%}} ~"),
        ("c-format", "", "l'an {5%%} ~"),
        ("lua-format", "%s", "l'an {5%%} ~"),
        ("no-c-format", "%s", "l'an {5%} ~"),
        ("qt-format", "%1", "l'an {5%} ~"),
        ("scheme-format", "~a", "l'an {5%} ~~"),
        ("no-wrap", "{0}", "l’an (5%) ~"),
        ("no-wrap", "", "l'an {5%} ~"),
    ],
)
def test_a_gloss_is_escaped_for_its_format_string(tmp_path, flag, code, written):
    file = File(tmp_path / "a.po", po(flag, f"Varnac {code}"))
    output = file.edited({"Varnac": add(after=" l'an {5%} ~")})
    assert polib.pofile(output)[0].msgstr == f"Varnac {written} {code}"
    if msgfmt := shutil.which("msgfmt"):
        subprocess.run([msgfmt, "--check-format", "-o", tmp_path / "a.mo", file.output], check=True)


def test_a_doubled_apostrophe_reads_as_one(tmp_path):
    assert File(tmp_path / "a.po", po("java-format", "l''Orne {0}")).texts == ["l'Orne {0}"]


def test_a_numbered_variable_is_not_a_price(tmp_path):
    file = File(tmp_path / "a.xlf", xliff(unit("Page $1 of $2 costs $NAME $1.50 or $25")))
    assert file.protected == ["$1", "$2", "$NAME"]
