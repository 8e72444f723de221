import subprocess
import sys
from pathlib import Path

from tests.world import ScriptedModel

CONFIG = Path(__file__).with_name("schemathesis.toml")


def test_generated_requests_get_the_answers_that_are_described(serve, tmp_path):
    client = serve(ScriptedModel(reply=lambda request: "{}"), system="rules")
    command = [Path(sys.executable).with_name("schemathesis"), "--config-file", CONFIG, "run"]
    run = subprocess.run(
        [*command, str(client.base_url.join("/openapi.json"))],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout
