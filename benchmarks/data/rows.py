"""Made-up pairs: three words from a large vocabulary, and the same words in reverse order."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def pairs(count: int, words: int = 3) -> Iterator[dict[str, str]]:
    rng = random.Random(count)
    vocabulary = ["".join(rng.choices(SYLLABLES, k=rng.randint(2, 4))) for _ in range(50_000)]
    for _ in range(count):
        chosen = rng.choices(vocabulary, k=words)
        yield {"input": " ".join(chosen), "output": "-".join(reversed(chosen[:20]))}


def write_jsonl(path: Path, count: int, words: int = 3) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps(pair) + "\n" for pair in pairs(count, words))
    return path
