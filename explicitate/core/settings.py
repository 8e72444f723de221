"""Settings, from arguments, then `EXPLICITATE_*` variables, then `config.toml`."""

import os
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, HttpUrl, SecretStr, ValidationError
from pydantic_settings import (
    BaseSettings,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    TomlConfigSettingsSource,
)

from explicitate.core.encodings import Hint, codec
from explicitate.core.errors import InputError, describe
from explicitate.core.locale import Locale
from explicitate.core.taxonomy import DEFAULT_TYPES, Amount, EditType, Length, Placement

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
DEFAULT_ALIGNER = "google-bert/bert-base-multilingual-cased"

Precision = Literal["auto", "int8", "bfloat16", "float16", "float32"]


def _check_url(url: str) -> str:
    try:
        HttpUrl(url.replace("{language}", "en"))
    except ValidationError:
        raise ValueError(f"{url!r} is not an http:// or https:// address") from None
    return url


def _split_paths(value: object) -> object:
    if isinstance(value, str):
        return [path for path in value.split(os.pathsep) if path]
    return [value] if isinstance(value, Path) else value


def _split_types(value: object) -> object:
    """Types by their PETra names, with `default` and `all` for those sets."""
    known = {"DEFAULT": DEFAULT_TYPES, "ALL": frozenset(EditType)}
    known |= {kind.value: frozenset({kind}) for kind in EditType}
    names = value.replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(names, Collection):
        return value
    keys = [str(name).upper().replace("_", "-") for name in names]
    if not keys or set(keys) - set(known):
        raise ValueError(f"choose among {', '.join(EditType)}, default and all")
    return frozenset().union(*(known[key] for key in keys))


Url = Annotated[str, AfterValidator(_check_url)]
LocaleTag = Annotated[str, AfterValidator(lambda tag: str(Locale.parse(tag)))]
UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


class Settings(BaseSettings):
    """Every setting; docs/settings.md describes them."""

    model_config = SettingsConfigDict(
        env_prefix="EXPLICITATE_", env_ignore_empty=True, extra="forbid", frozen=True
    )

    home: UserPath = user_data_path("explicitate")

    system: Literal["agent", "rules", "plain"] = "agent"
    source_locale: LocaleTag | None = None
    audience: LocaleTag = "en-US"
    profile: str | None = Field(default=None, max_length=200)
    length: Length = Length.AUTO
    placement: Placement | None = None
    amount: Amount = Amount.NORMAL
    max_words: int | None = Field(default=None, ge=0)
    """The most words that may be added to a document."""
    types: Annotated[frozenset[EditType], NoDecode, BeforeValidator(_split_types)] = DEFAULT_TYPES
    replace: bool = False
    context: str | None = Field(default=None, max_length=1000)
    encoding: Annotated[str, AfterValidator(codec)] | None = None
    """Of the files that are not Unicode. `None` is their language's Windows code page."""
    characters_per_second: float = Field(default=21, gt=0)
    line_length: int = Field(default=42, ge=1)
    lines: int = Field(default=2, ge=1)
    tool_steps: int = Field(default=2, ge=0, le=8)
    """Further look-ups that the model may ask for, for a name in doubt."""
    aligner: str = DEFAULT_ALIGNER
    spacy_pipeline: str | None = None
    """For PragExTra's filter in `mine`."""

    model: str | None = None
    """`None` is the default model or, on a server, the one that it serves."""
    device: str | None = None
    precision: Precision = "auto"
    base_url: Url | None = None
    api_key: SecretStr | None = None
    concurrency: int = Field(default=32, ge=1)
    model_timeout: float = Field(default=600, gt=0)
    cache: bool = True

    glossary: UserPath | None = None
    knowledge: Annotated[list[UserPath], NoDecode, BeforeValidator(_split_paths)] = []
    online: bool | None = None
    """`None` until the user has chosen, and offline until then."""
    contact: str | None = Field(default=None, pattern=r"^[!-~][ -~]{2,200}$")
    wikidata_url: Url = "https://www.wikidata.org/w/api.php"
    wikipedia_url: Url = "https://{language}.wikipedia.org/w/api.php"
    sparql_url: Url = "https://query.wikidata.org/sparql"
    requests_per_minute: float | None = Field(default=None, gt=0)
    """`None` is Wikimedia's limit: 200 with a contact address, 10 without."""
    wikimedia_timeout: float = Field(default=20, gt=0)
    wikimedia_patience: float = Field(default=90, ge=0)
    """Seconds spent waiting out refusals before a service counts as down."""

    batch_size: int = Field(default_factory=lambda given: 512 if given["online"] else 256, ge=1)
    """However few its names, a batch costs dozens of model passes and, online, several requests."""

    @classmethod
    def load(cls, **values: Any) -> Self:
        """Settings with `values` on top; a value of `None` counts as not given."""
        try:
            return cls(**{name: value for name, value in values.items() if value is not None})
        except ValidationError as error:
            raise InputError(describe(error)) from None

    @property
    def encoding_hint(self) -> Hint:
        origin = Locale.parse(self.source_locale) if self.source_locale else None
        return Hint(self.encoding, Locale.parse(self.audience), origin)

    @property
    def config_path(self) -> Path:
        return self.home / "config.toml"

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # Never the working directory: a client's folder must not be able to send text anywhere.
        home = (env_settings() | init_settings()).get("home", cls.model_fields["home"].default)
        path = Path(home).expanduser() / "config.toml"
        try:
            return init_settings, env_settings, TomlConfigSettingsSource(settings_cls, path)
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise InputError(f"{path}: {error}") from None
