"""Wikipedia's Action API: which item a title stands for, and what its article says."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial

import httpx
import wikipediaapi  # type: ignore[import-untyped]

from explicitate.knowledge.entity import Summary, name_key
from explicitate.knowledge.wikimedia.client import Client, expecting_shape
from explicitate.knowledge.wikimedia.items import is_item_id
from explicitate.knowledge.wikimedia.languages import edition
from explicitate.knowledge.wikimedia.statements import Json

SERVICE = "Wikipedia"
MOST_TITLES, MOST_LEADS = 50, 20

_Params = Mapping[str, str | int]
_PAGE: _Params = {"prop": "info|pageprops", "ppprop": "wikibase_item|disambiguation"}
_PAGE_AND_LEAD: _Params = {
    **_PAGE,
    "prop": "extracts|info|pageprops",
    "inprop": "url",
    "exintro": 1,
    "explaintext": 1,
    "exlimit": MOST_LEADS,
}
_PAGE_FIELDS = ("ns", "title", "length", "lastrevid", "fullurl", "pageprops", "extract")
_NOT_IN_TITLES = re.compile(r"[#<>\[\]|{}\x00-\x1f\x7f]")
_LONGEST_TITLE = 255
# Plain-text extracts drop pronunciations, and keep the brackets and semicolons around them.
_DEBRIS = re.compile(r" ?\([\s;,]*\)|(?<=\()[\s;,]+")


@dataclass(frozen=True, slots=True)
class Article:
    title: str
    item: str | None
    size: int
    lead: Summary | None

    def is_about(self, id: str, title: str) -> bool:
        """False where the entity's title has become a redirect to some other subject."""
        return self.item == id if self.item and is_item_id(id) else self.title == title


class Wikipedia:
    def __init__(self, client: Client, url: str) -> None:
        self._client, self._url = client, url

    @expecting_shape(SERVICE)
    def articles(
        self, titles: Collection[str], language: str, *, leads: bool = False
    ) -> dict[str, Article | None]:
        """The article that each title leads to, if any. Titles left unanswered are absent."""
        found: dict[str, Article | None] = {t: None for t in titles if not _is_title(t)}
        if asked := [title for title in titles if title not in found]:
            params = {**(_PAGE_AND_LEAD if leads else _PAGE), "titles": "|".join(asked)}
            found |= read_articles(self._query(language, params), asked)
        return found

    @expecting_shape(SERVICE)
    def article(self, title: str, language: str) -> Article | None:
        """One article with its lead, through wikipedia-api."""
        if not _is_title(title):
            return None
        wiki = wikipediaapi.Wikipedia(
            self._client.user_agent("httpx"),
            language,
            max_retries=0,
            transport=_Relay(partial(self._get, language)),
            # The library would ask for the whole text, and then again for its revision.
            extra_api_params=dict(_PAGE_AND_LEAD),
        )
        page = wiki.page(title)
        if not page.exists() or any("tofragment" in r for r in getattr(page, "redirects", [])):
            return None
        return _article({field: getattr(page, field, None) for field in _PAGE_FIELDS})

    @expecting_shape(SERVICE)
    def incoming_links(self, title: str, language: str) -> int:
        """The search index's estimate, since an exact count costs a request per 500 links."""
        quoted = title.replace("\\", "\\\\").replace('"', '\\"')
        search: _Params = {"srsearch": f'linksto:"{quoted}"', "srinfo": "totalhits", "srlimit": 1}
        reply = self._get(language, {"action": "query", "list": "search", **search})
        return int(reply["query"]["searchinfo"]["totalhits"])

    def _query(self, language: str, params: _Params) -> Json:
        """The `query` part of a reply, with its continuations merged in, page by page."""
        params = {"action": "query", "formatversion": 2, "redirects": 1, **params}
        pages: dict[str, Json] = {}
        continuation: _Params = {}
        # Every round completes at least one page.
        for _ in range(MOST_TITLES):
            reply = self._get(language, {**params, **continuation})
            for page in reply["query"].get("pages", []):
                pages.setdefault(page["title"], {}).update(page)
            if not (continuation := reply.get("continue", {})):
                return {**reply["query"], "pages": list(pages.values())}
        raise ValueError("the continuations do not end")

    def _get(self, language: str, params: _Params) -> Json:
        # Each edition is a service by itself, so that one that does not exist stops no other.
        url = self._url.replace("{language}", edition(language))
        return self._client.action(f"{SERVICE} ({language})", url, params)


def read_articles(query: Json, titles: Collection[str]) -> dict[str, Article | None]:
    """Follow each title through the reply's normalisations and redirects to its page."""
    normalized = {step["from"]: step["to"] for step in query.get("normalized", [])}
    redirects = {step["from"]: step for step in query.get("redirects", [])}
    elsewhere = {link["title"] for link in query.get("interwiki", [])}
    pages = {page["title"]: page for page in query.get("pages", [])}

    def follow(title: str) -> Article | None:
        seen = set()
        while (redirect := redirects.get(title)) and title not in seen:
            if "tofragment" in redirect:  # A section of an article about something broader.
                return None
            seen.add(title)
            title = redirect["to"]
        return _article(pages[title]) if title in pages else None

    found: dict[str, Article | None] = {}
    for title in titles:
        normal = normalized.get(title, title)
        if name_key(normal) != name_key(title) or normal in elsewhere:
            found[title] = None  # Read as syntax, as the prefix of "en:Paris" is.
        elif normal in pages or normal in redirects:
            found[title] = follow(normal)
    return found


def _article(page: Json) -> Article | None:
    properties = page.get("pageprops") or {}
    if page.get("ns") != 0 or "missing" in page or "disambiguation" in properties:
        return None
    text = _DEBRIS.sub("", page.get("extract") or "").strip()
    lead = Summary(text=text, url=page["fullurl"], revision=page["lastrevid"]) if text else None
    return Article(page["title"], properties.get("wikibase_item"), int(page["length"]), lead)


def _is_title(text: str) -> bool:
    return 0 < len(text.encode()) <= _LONGEST_TITLE and not _NOT_IN_TITLES.search(text)


class _Relay(httpx.BaseTransport):
    """Puts wikipedia-api, which has no such options, on our endpoint and under our rate limit."""

    def __init__(self, get: Callable[[_Params], Json]) -> None:
        self._get = get

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        return httpx.Response(200, json=self._get(dict(request.url.params)))
