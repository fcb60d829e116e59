"""How often the language model flags right answers, and how often each kind of junk."""

import random
import string
from itertools import product
from statistics import fmean

from benchmarks.labels.sets import parser_for, sets_of
from trainer.steering.language import Language

LEARNED, TRIED = 300, 200


def first(output: str | list[str]) -> str:
    return output if isinstance(output, str) else output[0]


def main() -> None:
    options = parser_for(__doc__).parse_args()
    for known, seed in product(sets_of(options), options.seeds):
        rng = random.Random(seed)
        pairs = [(row["input"], first(row["output"])) for row in known.shuffled(seed)]
        language, tried = Language.of(pairs[:LEARNED]), pairs[LEARNED : LEARNED + TRIED]
        inputs, right = zip(*tried, strict=True)
        kinds = {
            "right": right,
            "random letters": [
                "".join(rng.choices(string.ascii_lowercase, k=len(text))) for text in right
            ],
            "shuffled": ["".join(rng.sample(text, len(text))) for text in right],
            "another's answer": [*right[1:], right[0]],
        }
        for kind, outputs in kinds.items():
            answers = zip(inputs, outputs, strict=True)
            flagged = fmean(bool(language.objection(*a, is_proposal=False)) for a in answers)
            print(f"{known.name}, seed {seed}, {kind}: {flagged:.1%}")


if __name__ == "__main__":
    main()
