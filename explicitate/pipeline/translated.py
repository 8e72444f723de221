"""The checks on a gloss's translation: that it is in the readers' language, and means the same."""

from explicitate.languages import Language
from explicitate.languages.phrases import Phrase, Term, as_common_noun, parse
from explicitate.pipeline.check import RejectedError, is_among, plain_words

_LEAK_GAP = 1.2


def check_language(text: str, draft: Phrase, lang: Language) -> str:
    """The translation as it will stand, if no word of it is left untranslated or made up."""
    text = lang.grammar.agree(as_common_noun(plain_words(text, lang.code), lang.code))
    phrase = parse(text, lang.code)
    if not phrase.content or not phrase.terms[-1].is_content:
        raise RejectedError("the translation is unfinished")
    if [term.text for term in phrase.terms] == [term.text for term in draft.terms] and " " in text:
        raise RejectedError("it is not translated")
    if draft.terms[0].text.lower() in draft.lang.grammar.pro_nouns:
        raise RejectedError('"one of" would have to agree with its noun')
    if _numbers(phrase) != _numbers(draft):
        raise RejectedError("the translation changes a number")
    copied = {term.text.lower() for term in draft.terms}
    for term in phrase.terms:
        word = term.text.lower()
        here, there = lang.zipf(word), draft.lang.zipf(word)
        if here is None or there is None or term.is_country or not word.isalpha():
            continue
        if draft.lang.is_common_word(word) and there - here > _LEAK_GAP:
            raise RejectedError(f'"{term.text}" is not translated')
        if here == 0 and word not in copied and not _is_word(term, lang):
            raise RejectedError(f'"{term.text}" is no word')
    return text


def check_round_trip(text: str, draft: Phrase) -> None:
    """Translated back, a gloss must keep most of its words, and claim nothing else."""
    back, grammar = parse(text, draft.lang.code), draft.lang.grammar
    new = [term for term in back.content if not is_among(term, draft.keys)]
    lost = [term for term in draft.content if not is_among(term, back.keys)]
    # A newspaper may come back as a daily, but a senator must not come back as a governor.
    decisive = grammar.qualifiers | grammar.unique | grammar.offices | grammar.roles
    is_changed = any(term.is_country or term.key in decisive for term in [*new, *lost])
    if is_changed or 2 * max(len(new), len(lost)) > len(draft.content):
        raise RejectedError(f'the translation means "{text}"')


def _numbers(phrase: Phrase) -> list[str]:
    return sorted(filter(None, ("".join(filter(str.isdigit, t.text)) for t in phrase.terms)))


def _is_word(term: Term, lang: Language) -> bool:
    return lang.is_common_word(term.text) or lang.is_noun(term.text)
