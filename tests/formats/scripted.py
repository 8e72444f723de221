"""Reading a file, and writing it back with edits that a test dictates."""

from explicitate import formats
from explicitate.core.result import Edit, Evidence, Result
from explicitate.core.segment import Segment, Span
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import Style
from explicitate.formats.base import Defaults

EVIDENCE = Evidence(source="wikidata", url="https://www.wikidata.org/wiki/Q9", text="a fact")


def add(before="", after="", note=None):
    def edit(start, words):
        text, end = before + words + after, start + len(words)
        fields = {"before": before, "after": after, "note": note, "evidence": [EVIDENCE]}
        return Edit(start=start, end=end, text=text, **fields)

    return edit


def put(text):
    return lambda start, words: Edit(
        start=start, end=start + len(words), text=text, style=Style.REPLACE, evidence=[EVIDENCE]
    )


def footnote(note):
    return add(after="[1]", note=note)


def result(segment, script):
    """Edits each name's first mention, even a protected one, as an HTTP client could."""
    if not isinstance(segment, Segment):
        return Result(translation="", text="", error=segment.error)
    text = segment.translation
    edits = [edit(text.index(words), words) for words, edit in script.items() if words in text]
    return Result.of(text, sorted(edits, key=lambda edit: edit.start))


class File:
    def __init__(self, path, content=None, **settings):
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        self.path, self.output = path, path.with_stem("out")
        self.file = formats.read(path, Defaults.of(Settings.load(**settings)))
        self.segments = list(self.file.segments)

    @property
    def texts(self):
        return [segment.translation for segment in self.segments]

    @property
    def protected(self):
        return [Span(*span).of(s.translation) for s in self.segments for span in s.protected]

    def saved(self, script=None):
        self.file.write((result(segment, script or {}) for segment in self.segments), self.output)
        return self.output.read_bytes()

    def edited(self, script):
        return self.saved(script).decode()
