"""A DOCX package: opening it within limits, and its parts for comments and footnotes."""

import zipfile
import zlib
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import cast

import docx
from docx.document import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import PartFactory, XmlPart
from docx.oxml.ns import nsmap, qn
from docx.oxml.parser import OxmlElement
from docx.oxml.xmlchemy import BaseOxmlElement
from lxml import etree

from explicitate.core.errors import InputError
from explicitate.core.files import opened

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_XML_BYTES = 100_000_000

Node = etree._Element

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_UNUSUAL = (
    "is no ordinary Word document, but a template, Strict Open XML or one with a broken part: "
    'open it in Word, and save it as a "Word Document"'
)
_PARTS = {
    "comment": (CONTENT_TYPE.WML_COMMENTS, RELATIONSHIP_TYPE.COMMENTS),
    "footnote": (CONTENT_TYPE.WML_FOOTNOTES, RELATIONSHIP_TYPE.FOOTNOTES),
}
# python-docx would keep footnotes as bytes.
PartFactory.part_type_for.setdefault(CONTENT_TYPE.WML_FOOTNOTES, XmlPart)


def open_document(path: Path) -> Document:
    with opened(path) as file:
        if file.read(len(_OLE_SIGNATURE)) == _OLE_SIGNATURE:
            raise InputError(f"{path} has a password or the old format: save it as a plain .docx")
        try:
            _check_size(path, zipfile.ZipFile(file).infolist())
            document = docx.Document(file)
        except InputError:
            raise
        except (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, EOFError) as error:
            raise InputError(f"{path} is damaged, or is no Word document: {error}") from None
        except (KeyError, ValueError, AttributeError, RuntimeError):
            raise InputError(f"{path} {_UNUSUAL}") from None
    kinds = {relationship for _, relationship in _PARTS.values()}
    notes = (link.target_part for link in document.part.rels.values() if link.reltype in kinds)
    if not all(isinstance(part, XmlPart) for part in notes):
        raise InputError(f"{path} {_UNUSUAL}")
    parts = [part for part in document.part.package.iter_parts() if isinstance(part, XmlPart)]
    if any(part.element.getroottree().docinfo.internalDTD for part in parts):
        raise InputError(f"{path} has a DTD, which Word forbids: entities are not expanded")
    return document


def _check_size(path: Path, members: list[zipfile.ZipInfo]) -> None:
    texts = [member for member in members if member.filename.endswith((".xml", ".rels"))]
    for what, some, limit in (("", members, MAX_UNPACKED_BYTES), (" of XML", texts, MAX_XML_BYTES)):
        if sum(member.file_size for member in some) > limit:
            raise InputError(f"{path} unpacks to over {limit // 10**6:,} MB{what}: split it")


def w(tag: str, *children: Node | None, **attributes: object) -> Node:
    """A new element of WordprocessingML."""
    element = OxmlElement(f"w:{tag}", {qn(f"w:{key}"): str(v) for key, v in attributes.items()})
    element.extend(child for child in children if child is not None)
    return element


def name(element: Node) -> str:
    """An element's name in WordprocessingML. Those of other namespaces keep their braces."""
    return str(element.tag).removeprefix(f"{{{nsmap['w']}}}")


def value(element: Node, path: str, attribute: str = "val") -> str | None:
    """An attribute of the element at `path`: empty if it lacks that, `None` if there is none."""
    found = element.find(path, nsmap)
    return None if found is None else found.get(qn(f"w:{attribute}"), "")


def free_ids(elements: Iterable[Node], above: int = 0) -> "count[int]":
    ids = (element.get(qn("w:id"), "") for element in elements)
    return count(max([above, *(int(id) for id in ids if id.isdecimal())]) + 1)


def order_footnotes(document: Document) -> None:
    """Store and number them as the text refers to them, or LibreOffice 7.4 swaps their texts."""
    root, id = notes_part(document, "footnote"), qn("w:id")
    notes = {note.get(id): note for note in root}
    references = [r for r in document.element.iter(qn("w:footnoteReference")) if r.get(id) in notes]
    numbers = sorted((reference.get(id) for reference in references), key=lambda n: (len(n), n))
    for reference, number in zip(references, numbers, strict=True):
        note = notes[reference.get(id)]
        root.append(note)
        note.set(id, number)
        reference.set(id, number)


def notes_part(document: Document, kind: str) -> Node:
    """The root of the part that holds each `comment` or `footnote`, which is made if need be."""
    content_type, relationship = _PARTS[kind]
    try:
        part = cast(XmlPart, document.part.part_related_by(relationship))
    except KeyError:
        root = w(f"{kind}s")
        if kind == "footnote":
            for id, rule in enumerate(("separator", "continuationSeparator"), -1):
                root.append(w("footnote", w("p", w("r", w(rule))), type=rule, id=id))
        uri, package = PackURI(f"/word/{kind}s.xml"), document.part.package
        part = XmlPart(uri, content_type, cast(BaseOxmlElement, root), package)
        document.part.relate_to(part, relationship)
    return cast(Node, part.element)
