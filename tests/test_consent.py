"""What a terminal is asked before names go to Wikimedia."""

import io
import sys

import pytest

from explicitate import InputError, Settings
from explicitate.cli.consent import with_consent


@pytest.fixture
def typing(monkeypatch, capsys):
    def typing(text):
        monkeypatch.setattr(sys, "stdin", io.StringIO(text))
        for stream in (sys.stdin, sys.stderr):
            monkeypatch.setattr(stream, "isatty", lambda: True)

    return typing


def test_consent_takes_a_real_contact_address(typing, home):
    typing("y\n\nJane\njané@example.org\njane@example.org\n")
    settings = with_consent(Settings.load())
    assert (settings.online, settings.contact) == (True, "jane@example.org")
    assert (home / "config.toml").read_text() == 'online = true\ncontact = "jane@example.org"\n'
    assert with_consent(Settings.load()) == settings


@pytest.mark.parametrize("config", ["", 'contact = "Jane"\n'])
def test_the_flag_asks_for_the_address_alone_and_saves_no_consent(typing, home, config):
    (home / "config.toml").write_text(config)
    typing("jane@example.org\n")
    assert with_consent(Settings.load(online=True)).contact == "jane@example.org"
    assert (home / "config.toml").read_text() == 'contact = "jane@example.org"\n'


def test_without_a_terminal_a_bad_contact_stops_only_an_online_run():
    assert not with_consent(Settings.load(contact="Jane")).online
    with pytest.raises(InputError, match="'Jane' is no e-mail address"):
        with_consent(Settings.load(contact="Jane", online=True))
