"""The names of passages, as a run spots them."""

from collections.abc import Sequence

from explicitate.core.segment import Segment
from explicitate.core.settings import Settings
from explicitate.knowledge.base import KnowledgeBase
from explicitate.llm.encoder import shared_encoder
from explicitate.pipeline.document import with_documents
from explicitate.pipeline.gloss import GLOSS_TYPES
from explicitate.pipeline.site import Site
from explicitate.pipeline.spot import spot


def spot_names(
    segments: Sequence[Segment], knowledge: KnowledgeBase, settings: Settings
) -> list[list[Site]]:
    """Each segment's first mentions, also those that a run would stop at for another reason."""
    encoder = shared_encoder(settings.device)
    settings = settings.model_copy(update={"types": GLOSS_TYPES})
    return [
        [site for site in spotted.sites if not (site.is_repeat or site.mention.is_term)]
        for batch in with_documents(segments, settings.batch_size)
        for spotted in spot(batch, knowledge, encoder, settings)
    ]
