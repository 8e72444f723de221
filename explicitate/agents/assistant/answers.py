"""What the assistant says: all worded from results and evidence, and none of it by a model."""

from collections.abc import Iterable, Sequence

from explicitate.agents.assistant.readers import in_words
from explicitate.agents.assistant.referring import name_at
from explicitate.agents.assistant.state import Passage
from explicitate.agents.reviser.subject import span_of
from explicitate.core.locale import Audience
from explicitate.core.result import USER, Edit, Evidence, Result
from explicitate.core.segment import Span
from explicitate.core.taxonomy import MEASUREMENT_TYPES, SkipReason
from explicitate.knowledge.base import KnowledgeBase
from explicitate.tools.read import lead_evidence, with_article
from explicitate.tools.search import Sense

HELP = """\
Paste a translation, its source or both, and I will add what your readers lack. Then you can:
- ask: “why did you explain that?”, “who is …?”, “which would my readers not know?”
- change a gloss: “shorter”, “make it a footnote”, “not that one”, “call it …”, “explain … too”
- compare: “other ways to put it?”
- correct me: “I meant the city, not the club”, “my readers are Canadian”, “undo”
- make a rule: “always leave … alone”, “we never use parentheses”
If I take a passage for a request, put it in quotation marks."""

ONLY_ASKED = (
    "I took that for a question, and changed nothing. I can say why a gloss is there, or what the "
    "sources say of a name, but I do not judge a choice of words. To reword, say “call it …”."
)

LEFT_ALONE = {
    SkipReason.FAMILIAR: "these readers know it",
    SkipReason.ALREADY_EXPLAINED: "the text already explains it",
    SkipReason.MINOR: "it matters too little here",
    SkipReason.FICTION: "it belongs to the story, or is a private person",
    SkipReason.IN_LIST: "others in its list could not be explained",
    SkipReason.INSIDE_GLOSS: "it stands inside another explanation",
    SkipReason.REPEAT: "the readers have met it before",
    SkipReason.GLOSSARY: "your glossary says so",
    SkipReason.PROTECTED: "the file protects it",
    SkipReason.NOT_FOUND: "no source was found",
    SkipReason.LOOKUP_FAILED: "the look-up failed",
    SkipReason.UNSURE: "it is not sure which entry is meant",
    SkipReason.NO_EVIDENCE: "its entry says nothing usable",
    SkipReason.OVER_BUDGET: "there is no room",
    SkipReason.NO_PLACE: "no gloss fits the sentence there",
    SkipReason.TYPE_OFF: "that kind of edit is turned off",
    SkipReason.MODEL_FAILED: "the model gave no usable reply",
    SkipReason.REJECTED: "you took its gloss out",
}
_LEAD_SENTENCES = 2
_SENSES = 4


def summary(passage: Passage) -> str:
    result, readers = passage.result, in_words(passage.segment.audience)
    lines = [f"For {readers}, I added{':' if result.edits else ' nothing.'}"]
    if passage.segment.needs_translation:
        lines.insert(0, "The translation is the model's own, so please check it.")
    for number, edit in enumerate(result.edits, 1):
        lines.append(f"{number}. {described(edit, result)}")
    names: dict[SkipReason, dict[str, None]] = {}
    for skip in result.skipped:
        names.setdefault(skip.reason, {})[name_at(span_of(skip), result)] = None
    lines += [f"Left alone, as {LEFT_ALONE[why]}: {', '.join(names[why])}." for why in names]
    return "\n".join(lines)


def unfamiliar(result: Result, audience: Audience) -> str:
    """The names that these readers lack: the explained ones, then the rest, most needed first."""
    lines = {
        name_at(span_of(edit), result): edit.gloss
        for edit in result.edits
        if edit.type not in MEASUREMENT_TYPES
    }
    for skip in sorted(result.skipped, key=lambda skip: -(skip.need or 0)):
        is_open = skip.need is not None and not skip.reason.is_settled
        if is_open or skip.reason in {SkipReason.MINOR, SkipReason.REJECTED}:
            name = name_at(span_of(skip), result)
            lines.setdefault(name, f"no gloss, as {LEFT_ALONE[skip.reason]}")
    if not lines:
        return f"I found no name that is new to {in_words(audience)}."
    listed = [f"- {name}: {said}" for name, said in lines.items()]
    return "\n".join([f"Probably new to {in_words(audience)}:", *listed])


def described(edit: Edit, result: Result) -> str:
    return f"{name_at(span_of(edit), result)}: {edit.gloss} ({_sources(edit.evidence)})"


def why(span: Span, passage: Passage) -> str:
    """Why words have their edit, or have none."""
    result = passage.result
    name = name_at(span, result)
    for edit in (edit for edit in result.edits if span_of(edit).overlaps(span)):
        said = f"I explained “{name}”. {edit.reason or 'No reason was recorded.'}"
        return "\n".join([said, *map(_quoted, edit.evidence)])
    for skip in (skip for skip in result.skipped if span_of(skip).overlaps(span)):
        return f"I left “{name}” alone: {LEFT_ALONE[skip.reason]}."
    return f"I left “{name}” alone: I did not take it for a name or a foreign term."


def about(name: str, senses: Sequence[Sense], knowledge: KnowledgeBase) -> str:
    """What the sources say that a name is."""
    senses = [sense for sense in senses if sense.fullest.descriptions]
    if not senses:
        hint = "" if knowledge.wikimedia else " Only this machine's sources were searched."
        return f"I found no source for “{name}”, and I will not guess.{hint}"
    if len(senses) > 1:
        lines = [
            f"{number}. {sense.entry(name)} ({_sources([sense.fullest.descriptions[0].evidence])})"
            for number, sense in enumerate(senses[:_SENSES], 1)
        ]
        return "\n".join([f"The sources have several entries for “{name}”:", *lines])
    (sense,) = senses
    evidence = [sense.fullest.descriptions[0].evidence]
    code = sense.fullest.language_code or "en"
    entity = with_article(sense.entity, code, knowledge)
    if entity and (lead := lead_evidence(entity, code, _LEAD_SENTENCES)):
        evidence = [*(e for e in evidence if e.url != lead.url), lead]
    return "\n".join([f"{sense.label}:", *map(_quoted, evidence)])


def _quoted(evidence: Evidence) -> str:
    return f"“{evidence.text}” ({_sources([evidence])})"


def _sources(evidence: Iterable[Evidence]) -> str:
    named = ("your own wording" if e.source == USER else e.url or e.source for e in evidence)
    return f"source: {', '.join(dict.fromkeys(named)) or 'none'}"
