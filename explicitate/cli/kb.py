"""`explicitate kb`: filling, freezing and inspecting the local store."""

import json
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from explicitate.cli import options
from explicitate.cli.display import count, err, notice
from explicitate.core.errors import InputError

app = typer.Typer(help="Manage the local knowledge store.", no_args_is_help=True)


@app.command("import")
def import_(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A knowledge pack or a Wikidata JSON dump.")],
    languages: Annotated[
        str | None, typer.Option(help="For a dump, the languages to keep: en,fr.", metavar="CODES")
    ] = None,
    min_sitelinks: Annotated[
        int, typer.Option(min=0, help="For a dump, the fewest Wikipedia editions to keep an item.")
    ] = 0,
) -> None:
    """Add entities to the store, all or none."""
    from explicitate.core.locale import Locale
    from explicitate.knowledge.base import KnowledgeBase
    from explicitate.knowledge.dump import is_dump, read_dump
    from explicitate.knowledge.pack import read_pack

    if is_dump(file):
        codes = languages and [Locale.parse(tag).language for tag in languages.split(",")]
        entities = read_dump(file, codes or None, min_sitelinks)
    elif languages or min_sitelinks:
        raise InputError(f"{file} is a pack: --languages and --min-sitelinks filter only dumps")
    else:
        entities = read_pack(file)
    settings = options.settings(context).model_copy(update={"online": False})
    with closing(KnowledgeBase(settings)) as knowledge, err.status("Importing"):
        number = knowledge.store.put(entities)
    notice(f"Imported {count(number, 'item')}.")


@app.command()
@options.shared(options.SETTINGS, options.SUBTITLES)
def export(
    context: typer.Context,
    pack: Annotated[Path, typer.Argument(help="The pack to write: .jsonl or .jsonl.gz.")],
    used_by: Annotated[
        Path | None,
        typer.Option(
            "--for", metavar="IN", help="Only what a run on this file uses, not the store."
        ),
    ] = None,
) -> None:
    """Write a knowledge pack, so that a run can be repeated offline or elsewhere."""
    from explicitate.api import Explicitator
    from explicitate.core.files import refuse_overwrite
    from explicitate.knowledge.pack import write_pack

    settings = options.settings(context)
    refuse_overwrite(pack, [used_by, settings.glossary, *settings.knowledge])
    system = "agent" if settings.system == "plain" else settings.system
    with Explicitator(settings, online=False, system=system) as explicitator:
        entities = explicitator.entities_used(used_by) if used_by else explicitator.knowledge.store
        notice(f"{pack}: {count(write_pack(entities, pack), 'item')}.")


@app.command()
def show(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help="A name or an id.")] = None,
    knowledge: options.Knowledge = None,
) -> None:
    """Print what is known locally of a name, as JSON Lines; or else the store's size."""
    from explicitate.knowledge.base import KnowledgeBase

    settings = options.settings(context).model_copy(update={"online": False})
    with closing(KnowledgeBase(settings)) as base:
        if name is None:
            print(f"{count(len(base.store), 'item')} in {settings.home}")
            return
        entities = [*base.get([name]).values(), *base.find(name), *base.places(name)]
    for entity in entities:
        print(json.dumps(entity.model_dump(exclude_unset=True), ensure_ascii=False))
    if not entities:
        notice(f"Nothing is known locally of {name}.")
