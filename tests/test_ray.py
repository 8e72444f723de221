"""A real Ray cluster on loopback, with two workers."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from threading import Lock

import pytest

from explicitate import Settings
from explicitate.batch.cluster import share_out
from tests.model_server import scripted, serving
from tests.wikimedia.standin import StandIn, item
from tests.world import ENTITIES, write_rows

TEXTS = ["We met Varnac.", "We saw the Vourze.", "We read La Vigie.", "We left Brenac.", "Hello."]


def workers_of(process):
    import psutil  # Ray brings its own.

    children = psutil.Process(process.pid).children(recursive=True)
    return [child for child in children if "MapWorker" in child.name() + "".join(child.cmdline())]


@pytest.mark.fitted  # As the workers are.
def test_a_killed_worker_loses_nothing_and_wikimedia_is_asked_once(invoke, monkeypatch, tmp_path):
    rows = [{"id": n, "doc": n % 8, "translation": TEXTS[n % 5]} for n in range(64)]
    write_rows(tmp_path / "in.jsonl", [*rows, {"translation": 3}])
    write_rows(tmp_path / "pack.jsonl", [e for e in ENTITIES if e["id"] != "Q901"])
    (tmp_path / "glossary.tsv").write_text("term\trule\nBrenac\tnever\n")
    command = ["run", "in.jsonl", "--from", "fr", "--no-cache"]
    command += ["--knowledge", "pack.jsonl", "--glossary", "glossary.tsv"]
    killed, once = [], Lock()

    def killing(path, body):
        if once.acquire(blocking=False):
            killed.extend(w for w in workers_of(driver) if holds_a_request(w))
            killed[0].send_signal(signal.SIGKILL)
        return scripted(path, body)

    def holds_a_request(worker):
        return any(c.raddr and url.endswith(f":{c.raddr.port}") for c in worker.net_connections())

    items = [item("Q1", "Varnac", "French painter", P31="Q5"), item("Q5", "human")]
    with StandIn(items) as wiki, serving(killing) as (url, _), serving() as (calm_url, _):
        for name, value in (wiki.settings | {"batch_size": 8}).items():
            monkeypatch.setenv(f"EXPLICITATE_{name.upper()}", str(value))
        on_ray = ["-o", "ray.jsonl", "--base-url", url, "--ray", "local", "--workers", "2"]
        driver = subprocess.Popen(
            [sys.executable, "-m", "explicitate", *command, *on_ray],
            stderr=subprocess.PIPE,
            text=True,
        )
        try:
            _, err = driver.communicate(timeout=600)
        finally:
            driver.kill()
        asked_by_ray = len(wiki.requests)
        (Path(os.environ["EXPLICITATE_HOME"]) / "knowledge.sqlite").unlink()
        status, *_ = invoke(*command, "-o", "alone.jsonl", "--base-url", calm_url)

    assert (driver.returncode, status, bool(killed)) == (3, 3, True), err
    assert Path("ray.jsonl").read_text() == Path("alone.jsonl").read_text()
    assert Path("ray.jsonl").read_text().count("the French painter Varnac.") == 8
    assert 0 < asked_by_ray <= len(wiki.requests) - asked_by_ray


@pytest.mark.parametrize(
    ("nodes", "workers", "settings", "shares"),
    [
        ([{"CPU": 8}, {"CPU": 4}, {}], None, {"system": "rules"}, (8, {"num_cpus": 1})),
        ([{"CPU": 8}, {"CPU": 8}], None, {}, (2, {"num_cpus": 8})),
        ([{"CPU": 8}, {"CPU": 8, "GPU": 4}], None, {}, (4, {"num_gpus": 1})),
        ([{"CPU": 8, "GPU": 1}], 3, {}, (3, {"num_gpus": 0.33})),
        ([{"CPU": 8, "GPU": 1}], 3, {"base_url": "http://localhost"}, (3, {"num_cpus": 2})),
    ],
)
def test_workers_fit_the_nodes(nodes, workers, settings, shares):
    assert share_out(nodes, workers, Settings.load(**settings)) == shares


def test_a_wrong_address_is_refused_at_once(invoke, tmp_path):
    write_rows(tmp_path / "in.jsonl", [{"translation": "Hello."}])
    with serving() as (url, _):
        closed = url.removeprefix("http://")
    for address, status, message in (
        (closed, 1, "no Ray cluster answers"),
        ("nonsense", 2, "use auto, local or HOST:PORT"),
        (f"ray://{closed}", 2, "needs a node of the cluster"),
    ):
        got, _, err = invoke("run", "in.jsonl", "-o", "out.jsonl", "--ray", address)
        assert (got, message in err) == (status, True)
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]
