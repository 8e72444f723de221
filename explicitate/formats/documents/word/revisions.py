"""Writing edits as tracked changes, which a reviewer accepts or rejects one by one."""

from bisect import bisect_left
from copy import deepcopy
from functools import cached_property
from itertools import accumulate, chain, count, pairwise

from docx.document import Document
from docx.oxml.ns import qn

from explicitate.core.result import Edit
from explicitate.formats.documents.word.package import Node, free_ids, name, notes_part, w
from explicitate.formats.documents.word.paragraphs import Content, style_names
from explicitate.formats.documents.wording import AUTHOR, account, one_line

# Comments are numbered above these: LibreOffice 7.4 swaps footnotes that share a comment's id.
_FOOTNOTE_IDS = 100_000


class ChangeTracker:
    """It gives no dates, so that the same edits make the same document."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._comments = notes_part(document, "comment")
        marked = chain(document.element.iter(qn("w:*")), self._comments.iter(qn("w:*")))
        self._ids = free_ids(marked, above=_FOOTNOTE_IDS)
        self._styles = {name.lower(): id for id, name in style_names(document).items()}

    def write(self, contents: list[Content], edits: list[Edit]) -> None:
        translation = "".join(content.text for content in contents)
        contents = _cut(contents, sorted({at for edit in edits for at in (edit.start, edit.end)}))
        offsets = list(accumulate((len(content.text) for content in contents), initial=0))
        for edit in edits:
            first, last = (bisect_left(offsets, at) for at in (edit.start, edit.end))
            runs = [self._own_run(content) for content in contents[first:last]]
            if edit.before or edit.after:
                style = _style([*contents[last : last + 1], *contents[first - 1 : first]], runs[0])
                changes = self._add(edit, runs, style)
            elif runs:
                changes = self._replace(edit, runs)
            else:
                run = self._own_run(contents[max(first - 1, 0)])
                changes = [self._insert(_run(edit.text, _style([], run)), run, after=first > 0)]
            self._comment(changes[0], changes[-1], account(edit, translation))

    def renumber_comments(self) -> None:
        """Move the document's own out of the footnotes' range, as ours are."""
        kinds = ("commentReference", "commentRangeStart", "commentRangeEnd")
        id, marks = qn("w:id"), list(self._document.element.iter(*(qn(f"w:{k}") for k in kinds)))
        old = dict.fromkeys(mark.get(id, "") for mark in marks if name(mark) == kinds[0])
        new = {n: str(next(self._ids)) for n in old if n.isdecimal() and int(n) <= _FOOTNOTE_IDS}
        for element in (*marks, *self._comments):
            if (number := element.get(id)) in new:
                element.set(id, new[number])

    def _add(self, edit: Edit, runs: list[Node], style: Node | None) -> list[Node]:
        changes = []
        if edit.before:
            changes.append(self._insert(_run(edit.before, style), runs[0], after=False))
        if edit.after:
            run = self._footnote(edit.note) if edit.note else _run(edit.after, style)
            changes.append(self._insert(run, runs[-1], after=True))
        return changes

    def _replace(self, edit: Edit, runs: list[Node]) -> list[Node]:
        run = _run(edit.text, _style([], runs[-1]))
        insertion = self._insert(run, runs[-1], after=True, stays_linked=True)
        deletions = [self._tracked("del") for _ in runs]
        for old, deletion in zip(runs, deletions, strict=True):
            old.addprevious(deletion)
            deletion.append(old)
            for text in old.findall(qn("w:t")):
                text.tag = qn("w:delText")
        return [*deletions, insertion]

    def _insert(self, run: Node, anchor: Node, *, after: bool, stays_linked: bool = False) -> Node:
        """Outside a link that ends here, and outside another author's insertion."""
        while name(parent := _parent(anchor)) != "p":
            if name(parent) in {"ins", "moveTo"}:
                self._isolate(anchor)
            elif stays_linked or any(map(_has_text, anchor.itersiblings(preceding=not after))):
                break
            anchor = parent
        insertion = self._tracked("ins", run)
        (anchor.addnext if after else anchor.addprevious)(insertion)
        return insertion

    def _own_run(self, content: Content) -> Node:
        if name(run := _parent(content.element)) != "r":
            return content.element
        self._isolate(content.element)
        return run

    def _isolate(self, element: Node) -> None:
        """Split its parent, so that its siblings have parents of their own."""
        parent = _parent(element)
        before = [e for e in element.itersiblings(preceding=True) if name(e) != "rPr"][::-1]
        after = list(element.itersiblings())
        for siblings, place in ((before, parent.addprevious), (after, parent.addnext)):
            if siblings:
                twin = w(name(parent), deepcopy(parent.find(qn("w:rPr"))), *siblings)
                twin.attrib.update(dict(parent.items()))
                if qn("w:id") in twin.attrib:
                    twin.set(qn("w:id"), str(next(self._ids)))
                place(twin)

    def _tracked(self, kind: str, *runs: Node) -> Node:
        return w(kind, *runs, id=next(self._ids), author=AUTHOR)

    def _comment(self, first: Node, last: Node, lines: list[str]) -> None:
        id = next(self._ids)
        paragraphs = [w("p", _run(line)) for line in lines]
        paragraphs[0].insert(0, w("r", w("annotationRef")))
        self._comments.append(w("comment", *paragraphs, id=id, author=AUTHOR, initials="ex"))
        first.addprevious(w("commentRangeStart", id=id))
        # Tracked too, so that the comment goes when the change is rejected.
        last.addnext(self._tracked("ins", w("r", w("commentReference", id=id))))
        last.addnext(w("commentRangeEnd", id=id))

    @cached_property
    def _footnotes(self) -> tuple[Node, "count[int]"]:
        root = notes_part(self._document, "footnote")
        return root, free_ids(root)

    def _footnote(self, note: str) -> Node:
        """Add a footnote, and give the run that refers to it."""
        root, ids = self._footnotes
        id, style = next(ids), self._styles.get("footnote text")
        words = self._tracked("ins", _raised(w("footnoteRef")), _run(f" {note}"))
        paragraph = w("p", w("pPr", w("pStyle", val=style)) if style else None, words)
        root.append(w("footnote", paragraph, id=id))
        return _raised(w("footnoteReference", id=id))


def _cut(contents: list[Content], offsets: list[int]) -> list[Content]:
    """Split text elements, so that each offset falls between two."""
    pieces, end = [], 0
    for content in contents:
        start, end = end, end + len(content.text)
        inside = offsets[bisect_left(offsets, start + 1) : bisect_left(offsets, end)]
        if not inside:
            pieces.append(content)
            continue
        for low, high in pairwise([start, *inside, end]):
            text = content.text[low - start : high - start]
            pieces.append(content._replace(element=_text(text), text=text))
            content.element.addprevious(pieces[-1].element)
        _parent(content.element).remove(content.element)
    return pieces


def _style(neighbours: list[Content], run: Node) -> Node | None:
    """The look of the words around a name, so that a gloss does not take on its italics."""
    runs = [_parent(content.element) for content in neighbours if not content.is_protected]
    plain = [run for run in runs if name(_parent(run)) != "hyperlink"]
    style = deepcopy(next(iter(plain), run).find(qn("w:rPr")))
    if style is not None:
        style[:] = [child for child in style if name(child) not in {"rPrChange", "vertAlign"}]
    return style


def _run(text: str, style: Node | None = None) -> Node:
    return w("r", deepcopy(style), _text(one_line(text)))


def _raised(mark: Node) -> Node:
    return w("r", w("rPr", w("vertAlign", val="superscript")), mark)


def _text(text: str) -> Node:
    element = w("t")
    element.text = text
    element.set(qn("xml:space"), "preserve")
    return element


def _has_text(element: Node) -> bool:
    return next(element.iter(qn("w:t")), None) is not None


def _parent(element: Node) -> Node:
    parent = element.getparent()
    assert parent is not None
    return parent
