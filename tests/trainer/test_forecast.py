import random

import pytest

from trainer.steering.forecast import CannotTell, Point, more_examples

SIZES = (100, 200, 300, 400)


def true_accuracy(examples):
    return 1 - 90 / examples  # 90% takes 900


def curve(sizes=SIZES, n=500):
    return [Point(size, true_accuracy(size), n) for size in sizes]


def test_a_clean_curve_is_carried_on():
    estimate = more_examples(curve(), 0.9)
    assert estimate.least < 450 < estimate.likely < 550 < estimate.most
    assert more_examples(curve(), 0.75).likely == 0


def test_the_range_holds_the_truth_for_most_noisy_curves():
    rng, held = random.Random(0), 0
    for _ in range(100):
        hits = [sum(rng.random() < true_accuracy(size) for _ in range(300)) for size in SIZES]
        noisy = [Point(size, hit / 300, 300) for size, hit in zip(SIZES, hits, strict=True)]
        estimate = more_examples(noisy, 0.9)
        held += estimate.least <= 500 <= (estimate.most or 500)
    assert held >= 80


@pytest.mark.parametrize(
    ("points", "target", "cause"),
    [
        ([], 0.9, "takes 4 runs"),
        (curve(SIZES[1:]), 0.9, "takes 4 runs"),
        (curve((300, 310, 320, 330)), 0.9, "doubled"),
        ([Point(size, 0.7, 500) for size in SIZES], 0.9, "no clear gain"),
        (curve(), 0.995, "over 8 times"),
        (curve(n=20), 0.99, "too few to measure"),
    ],
)
def test_it_says_why_it_cannot_tell(points, target, cause):
    with pytest.raises(CannotTell, match=cause):
        more_examples(points, target)
