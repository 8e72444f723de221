import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from explicitate import Result
from explicitate.core.errors import ModelError
from explicitate.core.segment import Segment
from explicitate.server.rows import MAX_ROWS
from explicitate.server.service import Service
from explicitate.server.worker import Worker
from tests.world import ScriptedModel, explicitator

RIVER = "They crossed the Vourze at dawn."
GLOSSED = "They crossed the Vourze river at dawn."


def test_a_row_comes_back_with_the_result_that_python_gives(client, home):
    row = {"id": 7, "translation": f"🙂 {RIVER}", "from": "fr", "meta": {"tags": ["a", None]}}
    answer = client.post("/v1/explicitate", json=row).json()
    assert answer == row | explicitator(home).text(row["translation"]).record()
    assert Result.model_validate(answer).text == f"🙂 {GLOSSED}"
    assert answer["edits"][0]["start"] == 19


def test_a_bad_row_is_refused_alone_and_marked_in_a_list(client):
    bad = {"id": "b", "translation": RIVER, "audience": "klingon"}
    alone = client.post("/v1/explicitate", json=bad)
    assert (alone.status_code, "klingon" in alone.json()["detail"]) == (400, True)
    first, second, third = client.post(
        "/v1/explicitate", json=[bad, {}, {"Translation": RIVER}]
    ).json()
    assert (first["id"], first["text"], first["error"]) == ("b", RIVER, alone.json()["detail"])
    assert "neither" in second["error"]
    assert (third["text"], "error" in third) == (GLOSSED, False)


@pytest.mark.parametrize("rows", [2, 9])
def test_a_document_is_remembered_through_its_request_and_no_further(serve, rows):
    client = serve(batch_size=4)
    for _ in range(2):
        answers = client.post("/v1/explicitate", json=[{"translation": RIVER, "doc": 1}] * rows)
        assert [row["text"] for row in answers.json()] == [GLOSSED] + [RIVER] * (rows - 1)


def test_a_row_cannot_choose_a_model_an_address_or_a_path(client):
    extras = {"model": "another", "base_url": "nowhere", "glossary": "missing.tsv", "online": True}
    answer = client.post("/v1/explicitate", json={"translation": RIVER, **extras}).json()
    assert answer.items() >= ({"text": GLOSSED} | extras).items()
    for name, value in extras.items():
        body = {"document": {"kind": "text", "translation": RIVER}, "options": {name: value}}
        assert client.post("/v1/review", json=body).status_code == 422


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"translation": ', 400, "not JSON"),
        (b'{"translation": "\\ud83d"}', 400, "not JSON"),
        (b'{"translation": "\xe9"}', 400, "UTF-8"),
        (b'{"translation": "", "id": NaN}', 400, "not JSON"),
        (b"[" * 5000, 400, "recursion"),
        (b'{"translation": 3}', 422, "translation"),
        (b'{"translation": "", "doc": false}', 422, "doc"),
        (b"", 422, "empty"),
        (b"[%s{}]" % (b"{}," * MAX_ROWS), 413, "1,000 rows"),
    ],
    ids=range(9),
)
def test_a_bad_body_is_told_its_cause(client, body, status, cause):
    headers = {"Content-Type": "application/json"}
    response = client.post("/v1/explicitate", content=body, headers=headers)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)


def test_a_failing_model_gives_503_and_the_server_goes_on(serve):
    def fail(request):
        raise ModelError("the model is away")

    model = ScriptedModel(reply=fail)
    client = serve(model)
    response = client.post("/v1/explicitate", json={"translation": RIVER})
    assert (response.status_code, response.json()) == (503, {"detail": "the model is away"})
    model.reply = None
    assert client.post("/v1/explicitate", json={"translation": RIVER}).json()["text"] == GLOSSED


def test_detection_marks_what_the_translator_added(serve):
    pair = {
        "id": 1,
        "source": "Odile Varnac arrive.",
        "translation": "The French painter Odile Varnac arrives.",
    }
    found, lacking = (
        serve(system="rules").post("/v1/detect", json=[pair, {"translation": RIVER}]).json()
    )
    assert (found["id"], found["explicitation"]) == (1, True)
    assert "French painter" in found["spans"][0]["text"]
    assert "both" in lacking["error"]


def test_sixteen_clients_each_get_their_own_results(client):
    def converse(number):
        for turn in range(4):
            label = f"Day {number}.{turn}: "
            rows = [{"translation": label + RIVER, "doc": "same"}] * 2
            answers = client.post("/v1/explicitate", json=rows).json()
            assert [row["text"] for row in answers] == [label + GLOSSED, label + RIVER]

    with ThreadPoolExecutor(16) as pool:
        assert len(list(pool.map(converse, range(16)))) == 16


async def held_up(worker, *calls):
    """Runs the calls, which all wait while the worker is busy with something else."""
    release = threading.Event()
    tasks = [asyncio.ensure_future(call) for call in (worker.call(release.wait), *calls)]
    await asyncio.sleep(0)
    release.set()
    return (await asyncio.gather(*tasks, return_exceptions=True))[1:]


def test_callers_share_a_model_batch_but_not_a_document(home):
    class Counting(ScriptedModel):
        def generate(self, requests):
            sizes.extend([len(requests)] if requests else [])
            return super().generate(requests)

    sizes = []
    service = Service(explicitator(home, Counting()))
    calls = [anext(service.explicitate([Segment(f"{n}. {RIVER}", doc="a")])) for n in range(16)]
    results = asyncio.run(held_up(service.worker, *calls))
    assert [result.text for result in results] == [f"{n}. {GLOSSED}" for n in range(16)]
    assert sizes == [16]


def test_a_fault_reaches_only_its_own_request():
    def invert(numbers):
        batches.append(numbers)
        return [1 / number for number in numbers]

    batches = []
    worker = Worker(5, tidy=lambda: None)
    calls = [worker.merged(invert, items) for items in ([1, 2], [0], [4], [5, 8])]
    first, faulty, third, fourth = asyncio.run(held_up(worker, *calls))
    assert (first, third, fourth) == ([1, 0.5], [0.25], [0.2, 0.125])
    assert isinstance(faulty, ZeroDivisionError)
    assert (batches[0], batches[-1]) == ([1, 2, 0, 4], [5, 8])


def test_a_server_keeps_batches_short_unless_told_otherwise(home):
    assert explicitator(home).settings.batch_size > 64
    assert Service(explicitator(home)).explicitator.settings.batch_size == 64
    assert Service(explicitator(home, batch_size=300)).explicitator.settings.batch_size == 300
