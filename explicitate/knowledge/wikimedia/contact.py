"""The address at which Wikimedia can reach whoever runs a client."""

import re

from explicitate.core.errors import InputError

REMEDY = "set EXPLICITATE_CONTACT to your e-mail address or web page"

_DOMAIN = r"(?:[a-z0-9-]+\.)+[a-z][a-z0-9-]+"
_ADDRESS = re.compile(rf"(?:[\w.+-]@|https?://){_DOMAIN}", re.IGNORECASE)


def is_contact(text: str | None) -> bool:
    """Whether it holds an e-mail address or a URL, as Wikimedia's User-Agent policy asks."""
    return bool(text and _ADDRESS.search(text))


def check_contact(text: str | None) -> None:
    if text is not None and not is_contact(text):
        raise InputError(f"contact {text!r} is no e-mail address or https:// address: {REMEDY}")
