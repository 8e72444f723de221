"""The tool loop for hard cases: names that matter, and whose entries are missing or bare."""

from difflib import SequenceMatcher
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from explicitate import prompts
from explicitate.agents.explicitator.agreement import narrow
from explicitate.agents.explicitator.choosing import entry
from explicitate.core.errors import LookupFailedError
from explicitate.core.taxonomy import SkipReason
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import Name, name_key
from explicitate.languages.phrases import without_brackets
from explicitate.llm.protocol import LanguageModel, Message
from explicitate.llm.tool_calls import call_tools
from explicitate.survey.case import Case
from explicitate.tools.search import MAX_SENSES, Sense, bears, describe
from explicitate.tools.spot import is_acronym

_MATTERS_ZIPF = 3.5
_MATTERS_GAP = 1.0
_ALIKE = 0.85


class SearchWikidata(BaseModel):
    """Search for the name in full, or correctly spelt."""

    name: Annotated[str, Field(min_length=2, max_length=80), AfterValidator(without_brackets)]


class ReadWikipedia(BaseModel):
    """Read the article of an entry that has no description."""

    entry: int = Field(ge=1, le=MAX_SENSES)


class GiveUp(BaseModel):
    """The name is a private person's, or nothing can be found."""


_TOOLS: dict[str, type[BaseModel]] = {
    "search_wikidata": SearchWikidata,
    "read_wikipedia": ReadWikipedia,
    "give_up": GiveUp,
}


def is_hard(case: Case, knowledge: KnowledgeBase) -> bool:
    """Whether more looking could pay: the source's readers know a name that these do not."""
    if case.lookup_failed or case.was_investigated or case.context.is_term:
        return False
    if case.skip is SkipReason.NO_EVIDENCE:
        return knowledge.wikimedia is not None
    if case.skip not in {SkipReason.NOT_FOUND, SkipReason.UNSURE}:
        return False
    distance = case.distance()
    matters = (distance.source.zipf or 0) >= _MATTERS_ZIPF
    if distance.is_acronym:
        return matters or case.is_required
    # A name that its own readers often meet should have an entry, so this spelling may be off.
    is_theirs = matters and distance.is_one_word and distance.gap >= _MATTERS_GAP
    is_misspelt = is_theirs and case.source_name != case.name
    return case.skip is SkipReason.NOT_FOUND and (is_misspelt or case.is_required)


def investigate(
    cases: list[Case], model: LanguageModel, knowledge: KnowledgeBase, steps: int
) -> None:
    """Let the model call tools, up to `steps` times a name. What it finds is judged anew."""
    preamble = prompts.few_shot("investigate", tools={n: t.__doc__ for n, t in _TOOLS.items()})
    chats = {case: (*preamble, _question(case)) for case in cases if is_hard(case, knowledge)}
    for case in chats:
        case.was_investigated = True
    # Offline, a second guess at a spelling costs as much as the first, and hardly ever finds more.
    for _ in range(steps if knowledge.wikimedia else min(steps, 1)):
        calls = call_tools(model, list(chats.values()), _TOOLS)
        for case, call in zip(list(chats), calls, strict=True):
            chat = chats.pop(case)
            if call is None or isinstance(call.arguments, GiveUp):
                case.note("investigate", "gave up")
                continue
            try:
                found = _run(call.arguments, case, knowledge)
            except LookupFailedError as error:
                case.lookup_failed = True
                case.note("investigate", f"{call.text}: {error}")
                continue
            case.note("investigate", f"{call.text}: {len(found)} found")
            if found:
                case.senses, case.sense, case.skip = found, None, None
                if case.reading:
                    narrow(case)
            else:
                result = prompts.render("investigate", "result", text="nothing new")
                chats[case] = (*chat, Message("assistant", call.text), Message("user", result))


def _run(call: BaseModel, case: Case, knowledge: KnowledgeBase) -> list[Sense]:
    """The senses that a call adds."""
    segment = case.segment
    code = segment.audience.language
    if isinstance(call, ReadWikipedia) and call.entry <= len(case.senses):
        entity = case.senses[call.entry - 1].entity
        if code not in entity.summaries and (summary := knowledge.article(entity, code)):
            update = {"summaries": {**entity.summaries, code: summary}}
            return describe(knowledge, [entity.model_copy(update=update)], code)
    # Only a form of the name may be searched for: the rest of the sentence is confidential.
    if isinstance(call, SearchWikidata) and _is_form_of(call.name, case):
        origin = segment.source_locale.language if segment.source_locale else code
        seen = {*case.distances, *(sense.entity.id for sense in case.senses)}
        entities = [
            entity
            for entity in knowledge.search(Name(call.name, origin), {code, origin})
            if entity.id not in seen and bears(entity, call.name)
        ]
        return describe(knowledge, entities[:MAX_SENSES], code)
    return []


def _is_form_of(query: str, case: Case) -> bool:
    """Whether the query respells the name, or spells its letters out."""
    for name in filter(None, (case.name, case.source_name)):
        if is_acronym(name):
            initials = [name_key(w)[:1] for w in query.split() if not w.islower() or len(w) > 3]
            rest = iter(name_key(name))
            if len(initials) >= len(name_key(name)) - 1 > 0 and all(c in rest for c in initials):
                return True
        elif SequenceMatcher(None, name_key(name), name_key(query)).ratio() >= _ALIKE:
            return True
    return False


def _question(case: Case) -> Message:
    bare = case.senses if case.skip is SkipReason.NO_EVIDENCE else []
    return prompts.ask(
        "investigate",
        source=case.source_language,
        text=case.excerpt(10, 6),
        name=case.name,
        entries=[entry(sense, case.name) for sense in bare],
    )
