import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from payments.money import LARGEST, MILLION, format_amount, parse_amount


@given(st.integers(0, LARGEST * MILLION))
def test_an_amount_reads_back_as_it_was_written(amount):
    assert parse_amount(format_amount(amount), "It") == amount


@pytest.mark.parametrize(
    ("text", "shown"), [("0.3", "0.30"), (" 100 ", "100.00"), (".005", "0.005"), ("1.", "1.00")]
)
def test_amounts_show_cents_and_any_fraction_of_one(text, shown):
    assert format_amount(parse_amount(text, "It")) == shown


@pytest.mark.parametrize("text", ["-1", "", "0,30", "1e3", "NaN", "0.0000001", "9" * 5000, "٣"])
def test_a_malformed_amount_is_refused_by_name(text):
    with pytest.raises(ValidationError, match="The rate"):
        parse_amount(text, "The rate")
