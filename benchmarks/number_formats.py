"""What a number format costs in accuracy, and how fast it is, on NTREX's English.

python -m benchmarks.number_formats DATA

For the last row, torch and oneDNN are held to a processor that has neither bfloat16 nor VNNI.
"""

import argparse
import json
import os
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

TOKENS, STEPS = 384, 16


def run(text: str, precision: str, avx2: bool):
    if avx2:
        os.environ |= {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2"}
    import torch
    from transformers import AutoConfig, AutoTokenizer

    from explicitate.core.settings import DEFAULT_MODEL
    from explicitate.llm.local.attention import Pool, Run
    from explicitate.llm.local.hub import Checkpoint, load_pretrained
    from explicitate.llm.local.network import Network
    from explicitate.llm.local.precision import NumberFormat

    if avx2:
        torch.cpu.get_capabilities = lambda: {"avx2": True}
    numbers = NumberFormat.choose(precision, torch.device("cpu"))
    config = load_pretrained(AutoConfig, DEFAULT_MODEL)
    network = Network(config, Checkpoint(DEFAULT_MODEL), numbers)
    ids = load_pretrained(AutoTokenizer, DEFAULT_MODEL).encode(text)
    pool = Pool(TOKENS + STEPS)
    path = pool.allocate(TOKENS + STEPS)
    with torch.inference_mode():
        start = time.perf_counter()
        logprobs = network(ids[:TOKENS], [Run(path[:TOKENS], TOKENS)], pool, list(range(TOKENS)))
        read = time.perf_counter()
        for end in range(TOKENS + 1, TOKENS + STEPS + 1):
            network(ids[end - 1 : end], [Run(path[:end], 1)], pool, [0])
    return logprobs.numpy(), TOKENS / (read - start), STEPS / (time.perf_counter() - read)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path, help="a folder with ntrex/")
    options = parser.parse_args()
    lines = (options.data / "ntrex" / "news.jsonl").read_text("utf-8").splitlines()
    text = " ".join(json.loads(line)["en"] for line in lines[:40])

    print("| Format | Reading, tokens/s | Decoding | KL from bfloat16 | Same top token |")
    print("|---|--:|--:|--:|--:|")
    exact = None
    # A process each, as the instruction set is fixed when torch is imported.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for precision, avx2 in ("bfloat16", False), ("auto", False), ("auto", True):
            logprobs, reading, decoding = pool.submit(run, text, precision, avx2).result()
            exact = logprobs if exact is None else exact
            divergence = (np.exp(exact) * (exact - logprobs)).sum(-1).mean()
            same = (exact.argmax(-1) == logprobs.argmax(-1)).mean()
            figures = f"{reading:.0f} | {decoding:.1f} | {divergence:.4f} | {same:.0%}"
            print(f"| `{precision}`{', AVX2 only' * avx2} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
