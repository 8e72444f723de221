import csv
import json

import pytest

from explicitate.eval.ratings.agreement import agreement
from explicitate.eval.ratings.sheet import QUESTIONS, Row, read_sheet, write_sheet
from tests.model_server import serving


@pytest.fixture
def sheet(cli, saved, tmp_path):
    assert cli(f"eval sheet {saved} -o sheet.csv --key key.json")[0] == 0
    return tmp_path / "sheet.csv"


def fill(sheet, name, approves):
    rows = read_sheet(sheet)
    for row in rows:
        row.ratings = dict.fromkeys(QUESTIONS, approves(row.passage))
    write_sheet(rows, sheet.with_name(name))


def test_the_sheet_is_blind_and_lists_a_shared_gloss_once(sheet):
    assert sorted(row.passage for row in read_sheet(sheet)) == [
        "Ilvek⟦ (a Baltic poet)⟧ wrote about those",
        "Tarno⟦ (a river)⟧ flows north there",
        "Tarno⟦ (in Veldania)⟧ flows north there",
    ]
    assert "helpful" not in sheet.read_text()


def test_no_cell_is_a_formula(tmp_path):
    write_sheet([Row("g1", "English", text) for text in ("=1+1", " @a", "-2")], tmp_path / "s.csv")
    with (tmp_path / "s.csv").open() as file:
        assert [row["passage"] for row in csv.DictReader(file)] == ["'=1+1", "' @a", "'-2"]


def test_agreement_by_hand():
    a, b = (dict(enumerate(c == "1" for c in s)) for s in ("0100000010", "1110010000"))
    result = agreement([(a, b)], [a, b])
    # Chance is 0.2 × 0.4 + 0.8 × 0.6; 6 of the 20 answers are yes, and 4 items are disputed.
    expected = 0.6, (0.6 - 0.56) / 0.44, 1 - 19 * 4 / (6 * 14)
    assert (result.observed, result.kappa, result.alpha) == pytest.approx(expected)


def test_agreement_is_undefined_if_all_answers_are_the_same():
    labels = {"g1": True, "g2": True}
    result = agreement([(labels, labels)], [labels, labels])
    assert (result.observed, result.kappa, result.alpha) == (1, None, None)


def test_people_and_the_judge_are_reported_apart(cli, sheet):
    def judging(path, body):
        passage = body["messages"][-1]["content"]
        verdict = json.dumps(dict.fromkeys(QUESTIONS, "river" in passage))
        return 200, {"choices": [{"message": {"content": "?" if "poet" in passage else verdict}}]}

    fill(sheet, "a.csv", lambda passage: "Veldania" not in passage)
    fill(sheet, "b.csv", lambda passage: "river" in passage)
    with serving(judging) as (url, seen):
        status, _, err = cli(f"eval judge sheet.csv -o m.csv --model llama --base-url {url}")
    assert status == 3
    assert "1 row got no usable reply" in err
    assert "helpful" not in str(seen)
    out = cli("eval ratings a.csv b.csv m.csv --key key.json --json")[1]
    people, judge = map(json.loads, out.splitlines())
    assert [rates["right"]["value"] for rates in people["systems"].values()] == [0.75, 0.25]
    assert people["agreement"]["fits"]["kappa"] == pytest.approx(0.4)
    assert judge["label"].startswith("model-labelled: llama")
    assert judge["agreement"]["fits"] == {"items": 2, "observed": 1, "kappa": 1, "alpha": 1}
    assert "model-labelled" in cli("eval ratings m.csv --key key.json")[1]


def test_a_sheet_may_come_back_as_a_spreadsheet_saves_it(tmp_path):
    path = tmp_path / "s.csv"
    path.write_text("My ratings\r\nItem;Fits;Right;Needed\r\n;;;\r\ng1; Y ;FALSE;\r\n", "utf-16")
    assert read_sheet(path) == [Row("g1", "", "", {"right": False, "fits": True})]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("item,needed,right,fits\n{0},maybe,,", "line 2: needed is 'maybe'"),
        ("item,needed,right,fits\ng0,yes,,", "item g0 is not in the key"),
        ("item,needed,right,fits\n{0},yes,,\n{0},no,,", "twice"),
        ("item,needed,right,fits\n,yes,,", "ratings without an item"),
        ("item,needed,right,fits\n{0},,,", "has no ratings"),
        ("item,needed,right\n{0},yes,no", "no column named fits"),
    ],
)
def test_bad_sheets_are_refused(cli, sheet, content, message):
    sheet.write_text(content.format(read_sheet(sheet)[0].item))
    status, _, err = cli("eval ratings sheet.csv --key key.json")
    assert status == 2
    assert message in err
