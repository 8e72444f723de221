"""File formats: segments in, edits written back. The extension chooses the format."""

from pathlib import Path
from pkgutil import resolve_name

from explicitate.core.encodings import Hint
from explicitate.core.errors import InputError
from explicitate.core.files import same_file
from explicitate.formats.aligned import JSON_SUFFIXES, AlignedFile, LinePairs
from explicitate.formats.base import Defaults, Layout, SourceFile
from explicitate.formats.rows import RowFile, Rows, own_hint

# Named as "module:class", so that a format's libraries load only when it is used.
_ROWS = {
    ".jsonl": "jsonl:JsonLines",
    ".ndjson": "jsonl:JsonLines",
    ".tsv": "table:Delimited",
    ".csv": "table:Delimited",
    ".parquet": "parquet:Parquet",
}
_FORMATS = {
    **_ROWS,
    ".txt": "text:PlainText",
    ".srt": "documents.subrip:SubRip",
    ".vtt": "documents.subrip:WebVtt",
    ".ass": "documents.substation:SubStation",
    ".ssa": "documents.substation:SubStation",
    ".xlf": "documents.xliff:Xliff",
    ".xliff": "documents.xliff:Xliff",
    ".sdlxliff": "documents.xliff:Xliff",
    ".mqxliff": "documents.xliff:Xliff",
    ".po": "documents.po:Po",
    ".tmx": "documents.tmx:Tmx",
    ".docx": "documents.word.document:WordDocument",
    ".md": "documents.markdown:Markdown",
    ".markdown": "documents.markdown:Markdown",
    ".html": "documents.webpage:WebPage",
    ".htm": "documents.webpage:WebPage",
    ".xhtml": "documents.webpage:WebPage",
}
SUFFIXES = tuple(_FORMATS)


def read(path: Path, defaults: Defaults) -> SourceFile:
    layout = defaults.layout
    if layout.source_file or path.suffix.lower() in _ROWS:
        rows = open_rows(path, layout, defaults.settings.encoding_hint)
        if isinstance(rows, LinePairs):
            return AlignedFile(rows, defaults)
        return RowFile(rows, defaults)
    file: SourceFile = resolve_name(f"{__name__}.{_name(path, _FORMATS)}")(path, defaults)
    if layout.columns:
        raise InputError(f"{path} has no columns to name")
    return file


def open_rows(path: Path, layout: Layout, hint: Hint | None = None) -> Rows:
    rows: Rows
    hint = hint or Hint()
    if layout.source_file:
        for file in (path, layout.source_file):
            if not _is_lines(file):
                raise InputError(f"--source-file pairs two plain text files, and {file} is none")
        rows = LinePairs(path, layout.source_file, layout, hint)
    else:
        reader = resolve_name(f"{__name__}.{_name(path, _ROWS)}")
        rows = reader(path, layout, hint)
        if (own := own_hint(rows, hint)).code_pages != hint.code_pages:
            rows = reader(path, layout, own)
    rows.check_columns()
    return rows


def check_output(source: Path, target: Path, layout: Layout) -> None:
    """The output is not the input, and another format's extension would mislead."""
    if any(path and same_file(path, target) for path in (source, layout.source_file)):
        raise InputError(f"the output {target} is the input: choose another path")
    if layout.source_file:
        if not _is_lines(target) and target.suffix.lower() not in JSON_SUFFIXES:
            raise InputError(f"a pair of files gives plain text or .jsonl, so not {target}")
    elif _FORMATS.get(target.suffix.lower()) != _name(source, _FORMATS):
        raise InputError(
            f"the output has the input's format, so {target} must end in {source.suffix}"
        )


def _is_lines(path: Path) -> bool:
    """Corpora are named after their language, as in news.fr."""
    return _FORMATS.get(path.suffix.lower()) in {None, _FORMATS[".txt"]}


def _name(path: Path, formats: dict[str, str]) -> str:
    if name := formats.get(path.suffix.lower()):
        return name
    raise InputError(
        f"{path} is of no known format: use {', '.join(formats)}, or --source-file for a pair"
    )
