"""From settings to a model."""

from collections.abc import Sequence
from functools import cached_property

from explicitate.core.settings import DEFAULT_MODEL, Settings
from explicitate.llm.cache import CachedModel
from explicitate.llm.protocol import Continuation, LanguageModel, Reply, Request, Usage


class LazyModel:
    """The model that the settings name. Nothing is imported or loaded before it is needed."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.usage = Usage()

    @property
    def name(self) -> str:
        return self._model.name

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        return self._model.generate(requests) if requests else []

    def score(self, continuations: Sequence[Continuation]) -> list[float]:
        return self._model.score(continuations) if continuations else []

    def close(self) -> None:
        if model := vars(self).pop("_model", None):
            model.close()

    @cached_property
    def _model(self) -> LanguageModel:
        settings = self._settings
        model: LanguageModel
        if settings.base_url:
            from explicitate.llm.server import ServerModel

            model = ServerModel(settings.base_url, settings)
        else:
            from explicitate.llm.local.model import LocalModel

            model = LocalModel(settings.model or DEFAULT_MODEL, settings.device, settings.precision)
        model.usage = self.usage
        return CachedModel(model, settings.home / "replies.sqlite") if settings.cache else model
