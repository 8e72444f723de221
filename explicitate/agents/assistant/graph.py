"""One turn, as a LangGraph graph: split the message, choose tools, and call them."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from langchain_core.tools import BaseTool
from langgraph.graph import END, START, StateGraph

from explicitate.agents.assistant.phrasing import banned, placement_named
from explicitate.agents.assistant.referring import is_chatter, is_vague, mentioned, refer
from explicitate.agents.assistant.routing import route
from explicitate.agents.assistant.splitting import Split, split
from explicitate.agents.assistant.state import Call
from explicitate.agents.assistant.tools import PLACEMENTS, Tools
from explicitate.agents.assistant.workspace import Workspace
from explicitate.agents.tracing import untraced
from explicitate.core.errors import InputError, LookupFailedError
from explicitate.languages.identification import language_of

_SETTINGS = {"set_readers", "set_source", "translate"}
_STYLES = {placement: word for word, placement in PLACEMENTS.items()}
# The last line of a paste may be the passage's own, so it can do nothing that outlasts it.
_LASTING = {"save_rule", "undo"}
_IDLE = {"help", "acknowledge", "show"}
_ASKING = {"explain", "why", "look_up"}
_WORDING_CHARACTERS = 150
_NOT_UNDERSTOOD = [Call(tool="help")]


@dataclass
class Work:
    """The graph's state."""

    message: str
    workspace: Workspace
    tools: dict[str, BaseTool]
    parts: Split = field(default_factory=Split)
    calls: list[Call] = field(default_factory=list)
    """Those still to be made."""
    said: list[str] = field(default_factory=list)


def reply(message: str, workspace: Workspace) -> str:
    """Do on the workspace what a message asks, and return what to say."""
    tools = {tool.name: tool for tool in Tools(workspace).as_langchain()}
    with untraced():
        work = GRAPH.invoke(Work(message, workspace, tools), {"recursion_limit": 16})
    waiting = "Anything else?" if workspace.state.passage else "Paste a passage when you are ready."
    return "\n".join(filter(None, work["said"])) or f"All right. {waiting}"


def _split(work: Work) -> dict[str, Any]:
    work.workspace.report("Reading your message")
    return {"parts": split(work.message, work.workspace.means.model)}


def _route(work: Work) -> dict[str, Any]:
    parts, workspace = work.parts, work.workspace
    calls, workspace.request = [], parts.request
    if parts.request:
        routed = route(parts.request, list(work.tools.values()), workspace.means.model)
        calls = [_as_meant(call, workspace) for call in routed] or _NOT_UNDERSTOOD
    if not parts.passage:
        return {"calls": calls}
    if calls and calls[-1].tool == "reword" and _is_wording(parts):
        arguments = calls[-1].arguments | {"wording": parts.passage.removesuffix(".")}
        return {"calls": [*calls[:-1], calls[-1].but(arguments=arguments)]}
    is_stray = calls == _NOT_UNDERSTOOD and not parts.is_handed_over
    if is_stray or (parts.after and {call.tool for call in calls} & _LASTING):
        workspace.incoming = work.message
        return {"calls": []}
    workspace.incoming = parts.passage
    # Readers come first, so that the passage is done for them.
    calls = [call for call in calls if not _hands_over(call)]
    return {"calls": sorted(calls, key=lambda call: call.tool not in _SETTINGS)}


def _as_meant(call: Call, workspace: Workspace) -> Call:
    """A small model overlooks a "never", and takes words of another language for a name."""
    request, passage, name = (
        workspace.request,
        workspace.state.passage,
        call.arguments.get("name", ""),
    )
    is_here = bool(passage and not is_vague(name) and refer(name, passage.result, ()))
    place = (
        placement_named(name)
        if call.tool == "save_rule"
        else PLACEMENTS.get(call.arguments.get("to", ""))
    )
    if place and place in banned(request):
        if is_here and call.tool == "move":
            return call.but(arguments={"name": name, "to": "text"})
        return Call(tool="avoid", arguments={"style": _STYLES[place]})
    if (
        call.tool in _ASKING
        and name.islower()
        and not is_here
        and language_of(request, ["en"]) != "en"
    ):
        return call.but(arguments={"name": ""})
    return call


def _hands_over(call: Call) -> bool:
    """With a passage, "explain this" asks for no more than is done anyway."""
    return call.tool in _IDLE or (call.tool in _ASKING and is_chatter(call.arguments["name"]))


def _is_wording(parts: Split) -> bool:
    """As in "Change it to: The longest river of all", which only looks like a passage."""
    is_announced = not parts.after and not parts.before.rstrip().endswith((".", "!", "?"))
    return is_announced and len(parts.passage) <= _WORDING_CHARACTERS


def _call(work: Work) -> dict[str, Any]:
    workspace, (call, *rest) = work.workspace, work.calls
    call = call if rest or work.said else _with_name(call, work)
    if "name" in call.arguments and call.tool != "same_for":
        workspace.last_call = call
    try:
        said = work.tools[call.tool].invoke(call.arguments)
    except (InputError, LookupFailedError) as error:
        said = str(error)
    return {"calls": rest, "said": [*work.said, said]}


def _with_name(call: Call, work: Work) -> Call:
    """In "Vell is obscure, explain it", "it" is the request's one name and not the focus."""
    passage = work.workspace.state.passage
    if passage and "name" in call.arguments and is_vague(call.arguments["name"]):
        rest = work.parts.request
        for words in filter(None, call.arguments.values()):
            rest = rest.replace(words, " ") if not is_vague(words) else rest
        if len(names := mentioned(rest, passage.result)) == 1:
            return call.but(arguments=call.arguments | {"name": names[0]})
    return call


def _explicitate(work: Work) -> dict[str, Any]:
    return {"said": [*work.said, work.workspace.settle()]}


def _next(work: Work) -> str:
    if work.calls and work.calls[0].tool in _SETTINGS:
        return "call"
    return "explicitate" if work.workspace.is_unsettled else "call" if work.calls else END


def _graph() -> Any:
    graph = StateGraph(Work)
    steps: dict[str, Any] = {
        "split": _split,
        "route": _route,
        "call": _call,
        "explicitate": _explicitate,
    }
    for name, step in steps.items():
        graph.add_node(name, step)
    for first, second in pairwise([START, "split", "route"]):
        graph.add_edge(first, second)
    for name in ("route", "call", "explicitate"):
        graph.add_conditional_edges(name, _next, ["call", "explicitate", END])
    return graph.compile()


GRAPH = _graph()
