"""What Wikidata, Wikipedia and the query service would answer, given some items."""

import re
import zlib
from contextlib import suppress
from functools import cached_property
from urllib.parse import quote

import pyoxigraph as ox

WD, WDT = "http://www.wikidata.org/entity/", "http://www.wikidata.org/prop/direct/"
TERM_PREDICATES = {
    "labels": "http://www.w3.org/2000/01/rdf-schema#label",
    "aliases": "http://www.w3.org/2004/02/skos/core#altLabel",
    "descriptions": "http://schema.org/description",
}
NAMESPACES = {"Talk": 1, "User": 2, "File": 6, "Category": 14}
DISAMBIGUATION = "Q4167410"
HIGHEST_ID = 10**9


class ApiError(Exception):
    """Sent with HTTP 200, as the Action API does."""

    def __init__(self, code, **details):
        self.body = {"error": {"code": code, "info": code, **details}, "servedby": "stand-in"}


class Wikidata:
    def __init__(self, items, merged):
        self.items, self.merged = items, merged

    def wbgetentities(self, params):
        ids = _split(params["ids"])
        for id in ids:
            if not re.fullmatch(r"[QP][1-9]\d*", id) or int(id[1:]) > HIGHEST_ID:
                raise ApiError("no-such-entity", id=id)
        return {"entities": {id: self._entity(id, params) for id in ids}, "success": 1}

    def _entity(self, id, params):
        if not (item := self.items.get(self.merged.get(id, id))):
            return {"id": id, "missing": ""}
        entity = {"type": item["type"], "id": item["id"]}
        if id in self.merged:
            entity["redirects"] = {"from": id, "to": item["id"]}
        for prop in _split(params["props"]):
            entity[prop] = item.get(prop) or {}
            if prop in TERM_PREDICATES and "languages" in params:
                languages = _split(params["languages"])
                entity[prop] = {k: v for k, v in entity[prop].items() if k in languages}
        return entity

    def wbsearchentities(self, params):
        text, languages = params["search"], (params["language"], "mul", "en")
        hits = []
        for item in sorted(self.items.values(), key=lambda item: -len(item.get("sitelinks", ()))):
            matches = [
                {"type": type, "language": term["language"], "text": term["value"]}
                for type, kind in (("label", "labels"), ("alias", "aliases"))
                for term in _terms(item, kind)
                if term["language"] in languages
                and term["value"].casefold().startswith(text.casefold())
            ]
            if matches and item["type"] == "item":
                match = min(matches, key=lambda match: len(match["text"]))
                hits.append({"id": item["id"], "concepturi": WD + item["id"], "match": match})
        hits.sort(key=lambda hit: len(hit["match"]["text"]) > len(text))
        limit = min(int(params.get("limit", 7)), 50)
        return {"searchinfo": {"search": text}, "search": hits[:limit], "success": 1}


class Wikipedia:
    """One edition. `redirects` maps a title to "Title" or "Title#Section"."""

    def __init__(self, language, items, redirects):
        site = language.replace("-", "_") + "wiki"
        self.language, self.redirects = language, redirects
        self.pages = {
            item["sitelinks"][site]["title"]: item
            for item in items.values()
            if site in item.get("sitelinks", ())
        }
        self.most_extracts = 20

    def query(self, params):
        if params.get("list") == "search":
            return self._links_to(params["srsearch"])
        query = {"normalized": [], "redirects": [], "interwiki": []}
        titles = {self._resolve(title, params, query) for title in _split(params["titles"])}
        pages = [self._page(title, params) for title in sorted(titles - {None})]
        reply = self._add_extracts(pages, params) if "extracts" in params["prop"] else {}
        if params.get("formatversion") == "2":
            query["pages"] = pages
        else:
            query["pages"] = {
                str(page.get("pageid", -n)): {k: "" if v is True else v for k, v in page.items()}
                for n, page in enumerate(pages, 1)
            }
        return reply | {"query": {key: value for key, value in query.items() if value}}

    def _resolve(self, title, params, query):
        normal = title.replace("_", " ").partition("#")[0].removeprefix(f"{self.language}:")
        normal = normal.removeprefix(":").strip()
        if interwiki := re.match("(de|en|fr|wikt):", normal):
            query["interwiki"].append({"title": normal, "iw": interwiki[1]})
            return None
        normal = normal[:1].upper() + normal[1:]
        if normal != title:
            query["normalized"].append({"from": title, "to": normal})
        if "redirects" not in params or normal not in self.redirects:
            return normal
        target, _, section = self.redirects[normal].partition("#")
        fragment = {"tofragment": section} if section else {}
        query["redirects"].append({"from": normal, "to": target, **fragment})
        return target

    def _page(self, title, params):
        if len(title.encode()) > 255 or re.search(r"[<>\[\]{}]|%[0-9A-F]{2}", title):
            return {"title": title, "invalidreason": "invalid characters", "invalid": True}
        page = {"ns": NAMESPACES.get(title.partition(":")[0], 0), "title": title}
        if not (item := self.pages.get(title)):
            return page | {"missing": True}
        number = zlib.crc32(title.encode())
        page |= {"pageid": number, "lastrevid": number + 1, "length": self._size(item)}
        if "url" in params.get("inprop", ""):
            path = quote(title.replace(" ", "_"))
            page["fullurl"] = f"https://{self.language}.wikipedia.org/wiki/{path}"
        page["pageprops"] = {"wikibase_item": item["id"]}
        if DISAMBIGUATION in _truthy(item, "P31"):
            page["pageprops"]["disambiguation"] = ""
        return page

    def _add_extracts(self, pages, params):
        existing = [page for page in pages if "pageid" in page]
        start = int(params.get("excontinue", 0))
        end = start + (self.most_extracts if "exintro" in params else 1)
        for page in existing[start:end]:
            page["extract"] = self._lead(self.pages[page["title"]], page["title"])
        if end >= len(existing):
            return {"batchcomplete": True}
        return {"continue": {"excontinue": end, "continue": "||info|pageprops"}}

    def _lead(self, item, title):
        description = (item["descriptions"] or {}).get(self.language)
        invented = f"{title}: {description['value']}." if description else ""
        return item.get("leads", {}).get(self.language, invented)

    def _size(self, item):
        return 1000 * len(item["sitelinks"])

    def _links_to(self, search):
        title = re.sub(r"\\(.)", r"\1", re.fullmatch(r'linksto:"((?:[^"\\]|\\.)*)"', search)[1])
        count = self._size(self.pages[title]) // 100 if title in self.pages else 0
        return {"batchcomplete": "", "query": {"searchinfo": {"totalhits": count}, "search": []}}


class QueryService:
    """Oxigraph, over the triples that the query service derives from the items."""

    def __init__(self, items):
        self.items = items

    @cached_property
    def graph(self):
        graph = ox.Store()
        graph.extend(quad for item in self.items.values() for quad in _quads(item))
        return graph

    def answer(self, query):
        return self.graph.query(query).serialize(format=ox.QueryResultsFormat.JSON)


def _quads(item):
    def quad(predicate, object):
        return ox.Quad(ox.NamedNode(WD + item["id"]), ox.NamedNode(predicate), object)

    yield quad("http://wikiba.se/ontology#sitelinks", ox.Literal(len(item.get("sitelinks", ()))))
    for kind, predicate in TERM_PREDICATES.items():
        for term in _terms(item, kind):
            with suppress(ValueError):  # A few of Wikidata's codes are not BCP 47.
                yield quad(predicate, ox.Literal(term["value"], language=term["language"]))
    for property in item["claims"]:
        for value in _truthy(item, property):
            is_item = re.fullmatch(r"Q\d+", value)
            yield quad(WDT + property, ox.NamedNode(WD + value) if is_item else ox.Literal(value))


def _truthy(item, property):
    """The ids and strings of best rank."""
    statements = (item["claims"] or {}).get(property, [])
    best = "preferred" if any(s["rank"] == "preferred" for s in statements) else "normal"
    values = [
        s["mainsnak"].get("datavalue", {}).get("value", {}) for s in statements if s["rank"] == best
    ]
    return [v if isinstance(v, str) else v["id"] for v in values if isinstance(v, str) or "id" in v]


def _terms(item, kind):
    for entry in (item.get(kind) or {}).values():
        yield from entry if isinstance(entry, list) else [entry]


def _split(value):
    values = value[1:].split("\x1f") if value.startswith("\x1f") else value.split("|")
    if len(values) > 50:
        raise ApiError("toomanyvalues", limit=50)
    return values
