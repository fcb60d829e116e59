import re
from html.parser import HTMLParser

import pytest
from django.template import Context, Template
from hypothesis import given
from hypothesis import strategies as st

from curation.markup.rendering import MOST_TYPESET, render


class Page(HTMLParser):
    """What a browser would find in the HTML. Every tag must be closed in order."""

    def __init__(self, html):
        super().__init__()
        self.open, self.tags, self.attributes, self.text = [], set(), set(), ""
        self.feed(html)
        assert not self.open

    def handle_starttag(self, tag, attributes):
        self.open += [] if tag in ("br", "hr") else [tag]
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.text += data


def outline(text, *marked):
    """The HTML with each formula as M, and the first place of each of `marked` highlighted."""
    html = render(text, [(text.index(each), text.index(each) + len(each)) for each in marked])
    return re.sub(r"</?p>", "", re.sub(r"<math.*?</math>", "M", html)).strip()


@pytest.mark.parametrize(
    ("text", "display"),
    [
        ("$a<b$", "inline"),
        ("$$$a<b$$$", "inline"),
        (r"\(a<b\)", "inline"),
        ("$ a<b $", "inline"),
        ("$$\na<b\n$$", "block"),
        ("$$$$$$a<b$$$$$$", "block"),
        (r"\[a<b\]", "block"),
    ],
)
def test_each_way_to_write_maths_becomes_mathml(text, display):
    formula = "<mrow><mi>a</mi><mo>&lt;</mo><mi>b</mi></mrow>"
    assert render(text) == f'<p><math display="{display}">{formula}</math></p>\n'


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $6",
        "5$ and 6$, or 7$, 8$",
        "from $5-$6",
        "$HOME and $PATH",
        "a_i * b_j, 2*n*m, 2**10 + 3**5",
        r"\prod _{i} p_{x}",
        "[1]: 5",
    ],
)
def test_prices_and_plain_maths_stay_as_they_are(text):
    assert outline(text) == text


def test_formulas_stand_among_prices_code_and_markdown():
    assert outline("$5 for $n$ **days**\n`$x$` $i$-th") == (
        "$5 for M <strong>days</strong><br>\n<code>$x$</code> M-th"
    )
    assert outline("a\n-----Input $n$-----\nb") == "a\n<h3>Input M</h3>\nb"
    assert "<td>M</td>" in outline("| Limit |\n|--:|\n| $|s| < 5$ |")
    assert outline("[a](https://example.com/$b$c)") == '<a href="https://example.com/$b$c">a</a>'
    assert Page(render("$a % b$")).text.strip() == "a%b"


@pytest.mark.parametrize(
    "latex",
    [
        r"\text{<script>alert(1)</script>}",
        r"\text{&#x3c;script&#x3e;}",
        r"\text{</math><img src=x onerror=alert(1)>}",
        r"\href{javascript:alert(1)}{x}",
        r"\style{position:fixed}{x} \class{top}{y}",
        r'\color{red" onclick="alert(1)}{x}',
        r"\hspace{9999em} \rule{999em}{999em} \raise{99em}{x}",
    ],
)
def test_a_formula_cannot_bring_markup_of_its_own(latex):
    page = Page(render(f"${latex}$"))
    assert "math" in page.tags
    assert all(tag == "p" or tag.startswith("m") for tag in page.tags)
    assert page.attributes == {"display"}


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{a",
        r"\frac{a}",
        r"\left( <b>",
        r"\nosuchcommand",
        "{" * 900 + "x" + "}" * 900,
        "x+" * 2000 + "x",
        r"\def\a{\a\a}\a",
    ],
    ids=lambda latex: latex[:20],
)
def test_broken_huge_or_deep_maths_is_shown_as_its_source(latex):
    page = Page(render(f"${latex}$"))
    assert (page.tags, page.text.strip()) == ({"p", "code"}, f"${latex}$")


def test_only_so_much_maths_is_typeset_in_one_text():
    assert render("$abc$ " * 5000).count("<math") == MOST_TYPESET // len("$abc$")


def test_a_mark_takes_a_whole_formula_and_leaves_the_markdown_as_it_is():
    assert outline("Is $n < 10$ or 20?", "10", "20") == "Is <mark>M</mark> or <mark>20</mark>?"
    assert outline("- 1 ≤ `n`", "- 1 ≤ `n`") == (
        "<ul>\n<li><mark>1 ≤ </mark><code><mark>n</mark></code></li>\n</ul>"
    )


def test_an_address_cannot_spell_the_stand_in_of_a_formula():
    address = "https://example.com/%EF%B7%929%EF%B7%92"
    assert Page(render(f"<{address}>")).text.strip() == address
    assert "math" not in render("&#xFDD2;0&#xFDD2;")


def test_the_template_tag_marks_the_original():
    template = Template("{% load texts %}{% marked text spans %}")
    html = template.render(Context({"text": "<b> 5", "spans": [[4, 5]]}))
    assert html == "<p>&lt;b&gt; <mark>5</mark></p>\n"


PIECES = ["$", "$$", "*", "`", "```", "\n", " ", "[x](", ")", '"', "<i>", "\ufdd2", "1", "a_", "\\"]


@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
    st.lists(st.tuples(st.integers(-5, 70), st.integers(-5, 70)), max_size=3),
)
def test_any_text_with_any_marks_gives_well_formed_html(text, marks):
    html = render(text, marks)
    assert "i" not in Page(html).tags
    assert not re.search("[\ufdd0-\ufdd2]", html)
