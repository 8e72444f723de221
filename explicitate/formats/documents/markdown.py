"""CommonMark, with tables, footnotes and front matter."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, count

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from explicitate.core.files import split_lines
from explicitate.core.result import Result
from explicitate.core.segment import Segment, Span
from explicitate.formats.documents.elements import Elements
from explicitate.formats.documents.embedded import HTML, OBJECT, follow, read_embedded
from explicitate.formats.documents.marks import parts_figures
from explicitate.formats.documents.original import Original, prose
from explicitate.formats.documents.passage import Passage, Piece, Role, Splice, scan
from explicitate.formats.documents.wording import NOTE_MARKER, one_line

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*[\r\n]+\S.*?[\r\n](?:\1|\.\.\.)[ \t]*(?:[\r\n]+|\Z)", re.DOTALL
)
_SPECIAL = re.compile(r"[\\`*_\[\]<|~$]|&(?=#?\w+;)")
_UNPARSED = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)")
_PIPE = re.compile(r"\\\|")
# A gloss would change a heading's anchor, and a note is itself a gloss.
_LEFT_ALONE = ("heading_", "footnote_reference_", "thead_")

_Rule = Callable[[StateInline, bool], bool]


class Markdown(Original):
    has_references = True

    def read(self) -> Iterator[Segment]:
        self._passages = [passage for passage in self._paragraphs() if passage.has_words]
        return (prose(passage, self.path, self.defaults) for passage in self._passages)

    def _paragraphs(self) -> Iterator[Passage]:
        cursor = match.end() if (match := _FRONT_MATTER.match(self.raw)) else 0
        body = self.raw[cursor:]
        lines = list(accumulate(map(len, split_lines(body)), initial=cursor))
        depth, in_cell, elements = 0, False, Elements()
        for token in _parser().parse(body):
            if token.type.startswith(_LEFT_ALONE):
                depth += token.nesting
            elif token.type == "html_block":  # It may open an element around later paragraphs.
                for match in HTML.finditer(_UNPARSED.sub("", token.content)):
                    follow(match, elements)
            elif token.type == "inline" and token.map and token.content and not depth:
                start, end = (lines[line] for line in token.map)
                content = self._content(token.content, Span(max(cursor, start), end), in_cell)
                cursor = content.pieces[-1].end
                yield read_embedded(content.reread(_marks(token)), elements.innermost)
            in_cell = token.type == "td_open"

    def _content(self, content: str, within: Span, in_cell: bool) -> Passage:
        """Find a block's content, which has lost its indents and its quotation and list marks."""
        pieces: list[Piece] = []
        cursor, previous = within.start, 0
        for line in re.finditer(r"[^ \t\n](?:.*[^ \t\n])?", content):
            written = line[0].replace("|", r"\|") if in_cell else line[0]
            start = self.raw.index(written, cursor, within.end)
            if pieces:
                pieces.append(Piece(cursor, start, content[previous : line.start()]))
            cursor, previous = start + len(written), line.end()
            if in_cell:
                pieces += scan(self.raw, Span(start, cursor), _PIPE, _pipe)
            else:
                pieces.append(Piece(start, cursor, written))
        return Passage(pieces)

    def splices(self, results: Iterable[Result]) -> Iterator[Splice]:
        taken = set(re.findall(r"\[\^\d+\]", self.raw))
        labels = (label for number in count(1) if (label := f"[^{number}]") not in taken)
        notes = []
        for passage, result in zip(self._passages, results, strict=True):
            for edit in result.edits:
                if edit.note:
                    label, at = next(labels), passage.marker_position(edit)
                    notes.append(f"{label}: {_escape(one_line(edit.note))}{self.newline}")
                    yield Splice(at, at, label)
                else:
                    yield from (s._replace(text=_escape(s.text)) for s in passage.splices(edit))
        if notes:
            gap = self.newline * (1 if self.raw.endswith(("\n", "\r")) else 2)
            yield Splice(len(self.raw), len(self.raw), gap + "".join(notes))


def _parser() -> MarkdownIt:
    """Inline HTML and addresses are left as text, for `read_embedded`."""
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.disable(["text_join", "html_inline", "autolink"])
    ruler = parser.inline.ruler
    for name, rule in zip(ruler.get_active_rules(), ruler.getRules(""), strict=True):
        if name not in {"text", "emphasis", "strikethrough"}:
            ruler.at(name, _recording_end(rule))
    return parser


def _recording_end(rule: _Rule) -> _Rule:
    """markdown-it's inline tokens have no offsets, and most do not keep their own spelling."""

    def recording(state: StateInline, silent: bool) -> bool:
        tokens = len(state.tokens)
        matched = rule(state, silent)
        if matched and len(state.tokens) > tokens:
            state.tokens[-1].meta["end"] = state.pos
        return matched

    return recording


def _marks(block: Token) -> list[Piece]:
    """Whatever in a block's content is not plain text."""
    marks: list[Piece] = []
    end, struck = 0, list[tuple[int, int]]()
    for token in block.children or []:
        start = end
        end = token.meta.get("end", start + len(token.content or token.markup))
        if token.type == "link_open":
            end = start + 1
            link, first_mark = start, len(marks)
            marks.append(Piece(start, end, role=Role.LINK))
        elif token.type == "link_close" and block.content[start:end] in {"]", "][]"}:
            # These words are also the link's label, which any change would break.
            marks[first_mark:] = [Piece(link, end, block.content[link + 1 : start], Role.CODE)]
        elif token.type == "s_open":
            struck.append((start, len(marks)))
        elif token.type == "s_close":
            opener, first_struck = struck.pop()
            marks[first_struck:] = [Piece(opener, end, role=Role.MARKUP)]
        elif token.type == "softbreak" and parts_figures(block.content, Span(start, end)):
            marks.append(Piece(start, end, " ", Role.CODE))
        elif token.type != "text":
            marks.append(Piece(start, end, *_reading(token)))
    return marks


def _reading(token: Token) -> tuple[str, Role]:
    if token.nesting:
        return "", Role.OPEN if token.nesting > 0 else Role.CLOSE
    return {
        "text_special": (token.content, Role.TEXT),
        "softbreak": (" ", Role.TEXT),
        "hardbreak": ("\n", Role.BREAK),
        "footnote_ref": (NOTE_MARKER, Role.CODE),
    }.get(token.type, (OBJECT, Role.CODE))


def _pipe(match: re.Match[str]) -> Piece:
    return Piece(*match.span(), "|")


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)
