import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeling.checks import MOST_OF_A_KIND, length_ratio, warnings_for

STORY = "Once upon a time a baker had far too much to do, and asked you for help. " * 4


def ids(original, rewrite):
    return [warning.id for warning in warnings_for(STORY + original, rewrite)]


def test_what_is_missing_is_named_and_found_in_the_original():
    original = STORY + r"Take $k$ buns ($1 \le n \le 10^{5}$). Print $k$ modulo $998\,244\,353$."
    found = [
        (warning.id, warning.message, [original[start:end] for start, end in warning.spans])
        for warning in warnings_for(original, "Count the ways to take some of n buns.")
    ]
    assert found == [
        (
            "missing-constraint:n≤100000",
            "The constraint “1 ≤ n ≤ 10^5” is missing.",
            [r"1 \le n \le 10^{5}"],
        ),
        ("missing-number:998244353", "The number “998244353” is missing.", [r"998\,244\,353"]),
        ("missing-variable:k", "The variable “k” is missing.", ["k", "k"]),
    ]


@pytest.mark.parametrize(
    "spellings",
    [
        ["10^5", "$10^{5}$", "100000", "100,000", r"100\,000", "100 000", "1e5", "10⁵", "10**5"],
        [r"$2 \cdot 10^5$", "2*10^5", "2×10⁵", "200000", "2e5", "2 * 100,000"],
        ["10^9 + 7", "1e9+7", "1000000007", "1,000,000,007"],
        ["0.000001", "10^{-6}", "1e-6"],
        ["2 million", "2000000"],
    ],
    ids=lambda spellings: spellings[0],
)
def test_every_spelling_of_a_number_counts_for_every_other(spellings):
    for one in spellings:
        assert len(ids(f"Use {one}.", "Use 17.")) == 1
        for other in spellings:
            assert ids(f"Use {one}.", f"Use {other}.") == []


def test_a_number_may_be_a_word_or_stand_in_a_list():
    assert ids("Take 2 buns, from 5 to 100 grams.", "Take two buns, in [5,100] grams.") == []


@pytest.mark.parametrize(
    "rewrite",
    [
        "1 <= k <= n <= 100000",
        "k ≤ n, and n ≤ 10^5",
        r"$10^5 \geq N \geq K$",
        "0 < k ≤ n < 100001",
        "k is at most n. n is up to 100,000.",
    ],
)
def test_a_constraint_may_be_put_in_another_way(rewrite):
    assert ids(r"$1 \le k \le n \le 10^5$", rewrite) == []


@pytest.mark.parametrize(
    "rewrite",
    ["n ≤ 100, m ≤ 500", "n ≤ 500, m ≤ 100", "n ≤ 100, m < 100", "n ≤ 100, m ≥ 100", "n ≤ 100, m"],
)
def test_a_constraint_that_has_changed_is_missing(rewrite):
    assert len(ids("1 ≤ n, m ≤ 100", rewrite)) == 1
    assert ids("1 ≤ n, m ≤ 100", rewrite)[0].startswith("missing-constraint:")


def test_the_article_a_is_not_the_variable_a():
    original = "Add $a_i$ to $b$, and print $a_1$ and $b$."
    assert ids(original, "Add a number to b.") == ["missing-variable:a"]
    assert ids(original, "Add a to b.") == []


def test_samples_may_be_dropped_but_not_the_limits_that_follow_them():
    original = "For example, 17 is odd.\n\nExample 1:\nInput: 42\n\nConstraints:\n1 <= n <= 300"
    assert ids(original, "Is n odd?") == ["missing-constraint:n≤300"]


@pytest.mark.parametrize(
    ("rewrite", "is_unbalanced"),
    [
        ("Print $n", True),
        ("Print $n_{i$", True),
        ("From $1 to $n$", True),
        (r"Print \(n", True),
        (r"Print $\{n$ in $[a, b)$", False),
        ("It costs $5, or 6$.", False),
        ("Print `$`.", False),
    ],
)
def test_maths_that_is_left_open_is_noticed(rewrite, is_unbalanced):
    assert ("unbalanced-maths" in ids("", rewrite)) == is_unbalanced


def test_a_rewrite_that_saves_only_white_space_is_hardly_shorter():
    assert length_ratio("a   b\r\n\r\nc", "a b c") == 1
    assert ids("", STORY[:-10]) == ["hardly-shorter"]
    assert ids("", STORY[:200]) == []


def test_a_flood_of_warnings_is_cut_short():
    assert len(ids("; ".join(map(str, range(500))), "Nothing.")) == MOST_OF_A_KIND


PIECES = [*"$<≤-,.^{}_|0129aneE⁵٣ \n", "10", r"\le", "000", "**"]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@given(texts, texts)
def test_any_text_can_be_checked_and_lacks_nothing_of_itself(original, rewrite):
    assert warnings_for(original, original) == []
    for warning in warnings_for(original, rewrite):
        assert all(0 <= start < end <= len(original) for start, end in warning.spans)
