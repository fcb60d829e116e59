"""How often the language model flags right answers, and how often each kind of junk."""

import random
import string
from statistics import fmean

from benchmarks.labels.sets import Known, parser_for, sets_of
from trainer.steering.language import Language

LEARNED, TRIED = 300, 200


def first(output: str | list[str]) -> str:
    return output if isinstance(output, str) else output[0]


def shares_flagged(known: Known, seed: int) -> dict[str, float]:
    rng = random.Random(seed)
    pairs = [(row["input"], first(row["output"])) for row in known.shuffled(seed)]
    language, tried = Language.of(pairs[:LEARNED]), pairs[LEARNED : LEARNED + TRIED]
    inputs, right = zip(*tried, strict=True)
    kinds = {
        "right": right,
        "random letters": ["".join(rng.choices(string.ascii_lowercase, k=len(t))) for t in right],
        "shuffled": ["".join(rng.sample(text, len(text))) for text in right],
        "another's answer": [*right[1:], right[0]],
    }
    return {
        kind: fmean(
            bool(language.objection(*answer, is_proposal=False))
            for answer in zip(inputs, outputs, strict=True)
        )
        for kind, outputs in kinds.items()
    }


def main() -> None:
    options = parser_for(__doc__).parse_args()
    for known in sets_of(options):
        found = [shares_flagged(known, seed) for seed in options.seeds]
        means = (f"{kind} {fmean(each[kind] for each in found):.1%}" for kind in found[0])
        print(f"{known.name}: {', '.join(means)}")


if __name__ == "__main__":
    main()
