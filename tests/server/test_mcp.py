import asyncio
import sys

from mcp import Client, StdioServerParameters

from explicitate import Result
from explicitate.server.mcp import MAX_CHARACTERS, create_server
from tests.world import ENTITIES, explicitator, write_rows

RIVER = "They crossed the Vourze at dawn."


def talk(server, *calls):
    """The server's tools by name, then its answer to each call."""

    async def session():
        async with Client(server) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            return tools, *await asyncio.gather(*(client.call_tool(*call) for call in calls))

    return asyncio.run(session())


def test_a_client_runs_the_command_over_stdio(home):
    pack = write_rows(home / "pack.jsonl", ENTITIES)
    command = StdioServerParameters(
        command=sys.executable,
        args=["-m", "explicitate", "mcp", "--system", "rules", "--knowledge", str(pack)],
        env={"EXPLICITATE_HOME": str(home)},
    )
    tools, answer = talk(
        command, ("explicitate", {"translation": f"🙂 {RIVER}", "source_locale": "fr"})
    )
    assert tools.keys() >= {
        "explicitate",
        "detect",
        "search_wikidata",
        "entity_distance",
        "align_words",
    }
    assert all(tool.description and tool.annotations.read_only_hint for tool in tools.values())
    (edit,) = Result.model_validate(answer.structured_content).edits
    assert (edit.start, edit.entity) == (19, "Q902")


def test_each_tool_answers(home):
    pair = {
        "source": "Odile Varnac arrive.",
        "translation": "The French painter Odile Varnac arrives.",
    }
    _, *answers = talk(
        create_server(explicitator(home, system="rules")),
        ("detect", pair),
        ("search_wikidata", {"name": "Brenac"}),
        ("read_wikipedia", {"name": "Odile Varnac"}),
        ("entity_distance", {"name": "Vourze", "source": "fr"}),
        ("align_words", {**pair, "source_language": "fr"}),
        ("find_mentions", {"text": RIVER}),
    )
    detection, senses, article, distance, words, mentions = (a.structured_content for a in answers)
    assert "French painter" in detection["spans"][0]["text"]
    assert {sense["id"] for sense in senses["result"]} >= {"Q903", "Q904"}
    assert "painted harbours" in article["result"]["text"]
    assert distance.get("result", distance)["id"] == "Q902"
    assert [word["source"] for word in words["result"]][2:4] == [[], ["Odile"]]
    assert mentions["result"] == [{"text": "Vourze", "start": 17, "end": 23}]


def test_bad_calls_are_told_their_cause_and_spoil_no_other(home):
    _, *bad, good = talk(
        create_server(explicitator(home)),
        ("explicitate", {}),
        ("explicitate", {"translation": RIVER, "audience": "klingon"}),
        ("find_mentions", {"text": "a" * (MAX_CHARACTERS + 1)}),
        ("explicitate", {"translation": RIVER}),
    )
    for answer, cause in zip(bad, ["give a translation", "klingon", "at most"], strict=True):
        assert (answer.is_error, cause in answer.content[0].text) == (True, True)
    assert good.structured_content["text"] == "They crossed the Vourze river at dawn."
