"""What the form of a request rules out, whichever tool the model has chosen."""

import re

from explicitate.core.taxonomy import Placement

_PLACEMENTS = {
    Placement.PARENTHESIS: r"parenthes[ei]s|parens|parentheticals?|brackets?",
    Placement.FOOTNOTE: r"(?:foot|end)notes?",
    Placement.APPOSITIVE: r"commas|appositives?|appositions?",
}
_NEGATION = r"(?:\b(?:no|never|(?<!why )not|without|avoids?|bans?|forbids?|stop)|n['’]t)"
# A clause mark or another choice ends a negation's reach: "no, in brackets".
_REACH = r"(?: (?!but |and |so |instead )[\w'’-]+){0,4} "
_BANNED = r" (?:are|is)(?:(?:n['’]t| not| never) (?:allowed|used|permitted)| banned| forbidden)"
_QUOTED = re.compile(r"""["“«][^"“”«»]*["”»]""")
_SENTENCE = re.compile(rf"(?:{_QUOTED.pattern}|[^.!?\n]|\.(?=\w))+[.!?]*")
_ASKS = re.compile(r"\W*(?:is|are|was|were|does|did|why|which|who)\b|.*\?$", re.IGNORECASE)
_IS_POLITE = re.compile(
    r"\b(?:(?:can|could|would|will|shall) (?:you|we)|(?:how|what) about|why not|please)\b"
    r"(?! (?:think|say that|agree|know))",
    re.IGNORECASE,
)
_NUMBERS = {"two": 2, "couple": 2, "three": 3, "2": 2, "3": 3}


def is_only_asked(words: str, request: str) -> bool:
    """Whether the words stand only in a question. "Could you call it ...?" is none."""
    holding = [sentence for sentence in _SENTENCE.findall(request) if words in sentence]
    return bool(holding) and all(_ASKS.match(s) and not _IS_POLITE.search(s) for s in holding)


def banned(request: str) -> set[Placement]:
    """The placements that it speaks against."""
    request = _QUOTED.sub("", request)
    return {
        placement
        for placement, word in _PLACEMENTS.items()
        if re.search(rf"{_NEGATION}{_REACH}(?:{word})\b|\b(?:{word}){_BANNED}", request, re.I)
    }


def placement_named(words: str) -> Placement | None:
    return next((p for p, word in _PLACEMENTS.items() if re.search(word, words, re.I)), None)


def how_many(request: str) -> int | None:
    return next(filter(None, map(_NUMBERS.get, request.lower().split())), None)
