"""The agent that one would write first: LangChain's `create_agent`, with our tools."""

from langchain.agents import create_agent
from langchain.agents.middleware import (
    ModelCallLimitMiddleware,
    ToolRetryMiddleware,
    wrap_model_call,
)
from langchain_core.messages import AIMessage, ToolMessage
from langchain_openai import ChatOpenAI

from benchmarks.suite.inputs import Rows
from explicitate import Settings
from explicitate.agents.plain import diff
from explicitate.agents.tracing import untraced
from explicitate.core.settings import DEFAULT_MODEL
from explicitate.tools.toolkit import Toolkit

_INSTRUCTION = (
    "You edit translations. First call search_wikidata for each name that the readers may not "
    "know. Then reply with the translation only, adding a few words from the results to those "
    "names, and changing nothing else. /no_think"
)
_MODEL_CALLS = 4


@wrap_model_call
def _look_first(request, handler):
    """Left to choose, the default model calls no tool, and the loop is plain prompting."""
    is_first = len(request.messages) == 1
    return handler(request.override(tool_choice="required") if is_first else request)


class ToolLoop:
    def __init__(self, base_url: str, tools: Toolkit) -> None:
        model = ChatOpenAI(
            model=Settings.load().model or DEFAULT_MODEL,
            base_url=base_url,
            api_key="none",
            temperature=0,
            max_tokens=512,
            use_responses_api=False,
        )
        limits = [
            ModelCallLimitMiddleware(run_limit=_MODEL_CALLS),
            ToolRetryMiddleware(max_retries=0),
        ]
        self._agent = create_agent(
            model,
            tools.as_langchain(),
            system_prompt=_INSTRUCTION,
            middleware=[_look_first, *limits],
        )

    def warm_up(self, row: dict[str, str]) -> None:
        """Puts the instruction and the tools' descriptions in the server's prefix cache."""
        self.run([row | {"translation": "Yes."}])

    def run(self, rows: Rows) -> tuple[int, int]:
        """All rows at once. Gives the number of edits and of tool calls."""
        chats = [{"messages": [("user", _question(row))]} for row in rows]
        with untraced():
            states = self._agent.batch(chats, {"max_concurrency": len(rows)})
        edits = calls = 0
        for row, state in zip(rows, states, strict=True):
            last = state["messages"][-1]
            # At the limit, the middleware writes a last message of its own, with no usage.
            if isinstance(last, AIMessage) and last.usage_metadata:
                edits += len(diff(row["translation"], last.text.strip()))
            calls += sum(isinstance(message, ToolMessage) for message in state["messages"])
        return edits, calls


def _question(row: dict[str, str]) -> str:
    return f"From {row['from']}, for {row.get('audience', 'en-US')} readers:\n{row['translation']}"
