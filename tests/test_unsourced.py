"""What needs a gloss and has no source, in a run's summary."""

from explicitate.batch.summary import Summary
from explicitate.core.result import Result, Skip


def test_a_summary_keeps_only_the_most_needed_names_each_once():
    summary = Summary()
    for number in [*range(100), *range(100)]:
        name = f"Name {number}"
        skip = Skip(start=0, end=len(name), reason="not-found", need=number / 100)
        summary.add(Result.of(name, skipped=[skip]))
    assert [one.name for one in summary.unsourced] == [f"Name {n}" for n in range(99, 79, -1)]


def test_the_command_line_names_them(invoke, tmp_path):
    text = "She wrote to Ysolde Karmadec."
    (tmp_path / "in.txt").write_text(text)
    (tmp_path / "terms.csv").write_text("term,rule\nYsolde Karmadec,always\n")
    for command in (["text", text], ["run", "in.txt", "-o", "out.txt"]):
        status, _, err = invoke(*command, "--system", "rules", "--glossary", "terms.csv")
        assert status == 0
        assert "without a source, most needed first: Ysolde Karmadec (not-found)." in err
