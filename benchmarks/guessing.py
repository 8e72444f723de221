"""In-process guessing against stock `generate`, on the same XQB prefixes.

python benchmarks/guessing.py [--data DIR] [--questions 12] [--precision int8]
"""

import argparse
import gc
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import get_args

from transformers import AutoModelForCausalLM, AutoTokenizer

from explicitate.agents.evaluator.guesser import MAX_TOKENS, Guesser
from explicitate.core.settings import DEFAULT_MODEL, Precision, Settings
from explicitate.eval.answers import normalise
from explicitate.eval.choices import Split
from explicitate.eval.guessing import CHUNK_PREFIXES
from explicitate.eval.prefixes import even_positions
from explicitate.eval.questions import SETS, locate, read_questions, select
from explicitate.eval.xqb import POSITIONS
from explicitate.llm.local.hub import load_pretrained
from explicitate.llm.local.model import LocalModel
from explicitate.llm.local.precision import choose_device, float_type

Questions = Sequence[list[str]]
"""Each question's prefixes."""
Player = Callable[[Questions], list[str]]


def ours(guesser: Guesser) -> Player:
    def play(questions: Questions) -> list[str]:
        prefixes = list(chain(*questions))
        starts = range(0, len(prefixes), CHUNK_PREFIXES)
        return [text for i in starts for text, _ in guesser.guess(prefixes[i : i + CHUNK_PREFIXES])]

    return play


def stock(name: str, prompt: Callable[[str], str]) -> Player:
    """A question's prefixes in one batch, which ends as soon as each has finished its line."""
    device = choose_device(None)
    tokenizer = load_pretrained(AutoTokenizer, name, padding_side="left")
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    model = load_pretrained(AutoModelForCausalLM, name, dtype=float_type(device)).to(device)
    # As end tokens these cost nothing, where `stop_strings` would scan the vocabulary every call.
    texts = tokenizer.batch_decode([[id] for id in range(len(tokenizer))])
    ends = [tokenizer.eos_token_id, *(id for id, text in enumerate(texts) if "\n" in text)]

    def answer(prefixes: list[str]) -> list[str]:
        batch = tokenizer(list(map(prompt, prefixes)), padding=True, return_tensors="pt").to(device)
        output = model.generate(
            **batch,
            do_sample=False,
            max_new_tokens=MAX_TOKENS,
            eos_token_id=ends,
            pad_token_id=tokenizer.pad_token_id,
        )
        written = output[:, batch.input_ids.shape[1] :]
        replies = tokenizer.batch_decode(
            written, skip_special_tokens=True, clean_up_tokenization_spaces=False
        )
        return [reply.partition("\n")[0].strip() for reply in replies]

    return lambda questions: list(chain(*map(answer, questions)))


def timed(label: str, play: Player, questions: Questions) -> tuple[float, list[str]]:
    """The first question only warms the model up."""
    warm_up, *rest = questions
    play([warm_up[:2]])
    start = time.perf_counter()
    guesses = play(rest)
    seconds = time.perf_counter() - start
    print(f"{label}: {seconds / len(rest):.2f} s a question", flush=True)
    return seconds, guesses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--data", type=Path, help="a folder with xqb/; default: download")
    parser.add_argument("--lang", choices=SETS, default="es")
    parser.add_argument("--questions", type=int, default=12)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument(
        "--precision",
        nargs="+",
        choices=get_args(Precision),
        default=["auto"],
        help="ours; several share one stock run",
    )
    args = parser.parse_args()
    if args.questions < 1:
        parser.error("--questions must be 1 or more")

    whole_set = read_questions(locate(args.lang, args.data, Settings.load().home))
    texts = [q.reference for q in select(whole_set, Split.ALL, args.questions + 1, seed=0)]
    questions = [[text[:end] for end in even_positions(text, POSITIONS)] for text in texts]

    results = {}
    for precision in args.precision:
        with closing(LocalModel(args.model, precision=precision)) as model:
            guesser = Guesser(model, "en")
            results[model.name] = timed(model.name, ours(guesser), questions)
        gc.collect()
    label = f"stock generate ({float_type(choose_device(None))})"
    slow, expected = timed(label, stock(args.model, guesser.prompt), questions)

    for name, (fast, guesses) in results.items():
        pairs = list(zip(guesses, expected, strict=True))
        same = sum(a == b for a, b in pairs)
        alike = sum(normalise(a) == normalise(b) for a, b in pairs)
        print(
            f"{name}: {slow / fast:.1f} times as fast; the same guess at {same} of {len(pairs)} "
            f"positions ({same / len(pairs):.1%}; {alike / len(pairs):.1%} once normalised)"
        )


if __name__ == "__main__":
    main()
