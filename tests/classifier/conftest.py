import re
from itertools import chain

import pytest
import spacy
import torch
from transformers import (
    BertConfig,
    BertModel,
    BertTokenizer,
    XLMRobertaConfig,
    XLMRobertaModel,
    XLMRobertaTokenizer,
)

from tests.classifier.corpus import BITEXT, PLACES, ROWS, THINGS


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """Random weights and no sense of position: a word resembles only its own spelling."""
    folder = tmp_path_factory.mktemp("bert")
    texts = chain(*BITEXT, *((row["source"], row["translation"]) for row in ROWS))
    words = sorted({word for text in texts for word in re.findall(r"\w+|\S", text)})
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    BertTokenizer({w: n for n, w in enumerate(vocabulary)}, do_lower_case=False).save_pretrained(
        folder
    )
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_attention_heads": 2}
    model = BertModel(BertConfig(vocab_size=len(vocabulary), num_hidden_layers=8, **sizes))
    model.embeddings.position_embeddings.weight.data.mul_(0.1)
    model.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_xlmr(tmp_path_factory):
    folder = tmp_path_factory.mktemp("xlmr")
    words = [*PLACES, *THINGS, "where", "is", "the", "however", "lies"]
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "▁", ".", *(f"▁{w}" for w in words)]
    XLMRobertaTokenizer([(piece, -1.0) for piece in pieces]).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = XLMRobertaConfig(
        vocab_size=len(pieces), num_hidden_layers=2, max_position_embeddings=66, **sizes
    )
    model = XLMRobertaModel(config)
    model.embeddings.position_embeddings.weight.data.mul_(0.1)
    model.save_pretrained(folder)
    return str(folder)


@pytest.fixture
def tiny(tiny_bert, home, monkeypatch):
    monkeypatch.setenv("EXPLICITATE_ALIGNER", tiny_bert)


@pytest.fixture(scope="session")
def pipeline(tmp_path_factory):
    """Stands in for a trained English pipeline."""
    nlp = spacy.blank("en")
    names = ["Vourze", "Varnac", "Zenith Falls"]
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "LOC", "pattern": n} for n in names])
    nouns = [[{"LOWER": {"IN": ["river", "painter", "town", "bread"]}}]]
    nlp.add_pipe("attribute_ruler").add(nouns, {"POS": "NOUN"})
    folder = tmp_path_factory.mktemp("pipeline")
    nlp.to_disk(folder)
    return str(folder)
