import re

import phonenumbers
import pytest
from hypothesis import given
from hypothesis import strategies as st

from altruism.survey.intake.redaction import REMOVED, redacted

FORMATS = phonenumbers.PhoneNumberFormat


@pytest.mark.parametrize("style", [FORMATS.NATIONAL, FORMATS.INTERNATIONAL, FORMATS.E164])
@pytest.mark.parametrize("kind", [phonenumbers.PhoneNumberType.MOBILE, phonenumbers.PhoneNumberType.FIXED_LINE])
def test_every_countrys_example_number_is_removed_in_every_spelling(style, kind):
    examples = filter(None, (phonenumbers.example_number_for_type(r, kind) for r in phonenumbers.SUPPORTED_REGIONS))
    spelt = [phonenumbers.format_number(number, style) for number in examples]
    # Local numbers of fewer digits, or written like 2 345 678, cannot be told from amounts.
    spelt = [number for number in spelt if not re.fullmatch(r"\d \d{3} \d{3}", number)]
    texts = [f"Ring {number}, please" for number in spelt if sum(map(str.isdigit, number)) >= 7]
    assert len(texts) > 200
    assert [text for text in redacted(texts) if text != f"Ring {REMOVED}, please"] == []


@pytest.mark.parametrize(
    "detail",
    [
        *("a.b+c@example.org", "zoë@exämple.de", "someone (at) example.org", "someone at example dot com"),
        *(
            "linkedin.com/in/zubabebo",
            "https://www.example.org/~zu?x=1",
            "zubabebo.github.io",
            "@zu_babebo",
            "u/zubabe",
        ),
        *("192.0.2.1", "2001:db8::1", "0123456789abcdef01234567", "212.555.0188", "０９０－１２３４－５６７８"),
        *("4111 1111 1111 1111", "4111-1111-1111-1111", "378282246310005", "GB82 WEST 1234 5698 7654 32"),
        *("078-05-1120", "QQ 12 34 56 C", "12345678Z", "123.456.789-09", "1234 5678 9012", "943 476 5919", "X1234567"),
    ],
)
def test_addresses_and_personal_numbers_are_removed_whole(detail):
    assert redacted([f"It is {detail}. Thanks"]) == [f"It is {REMOVED}. Thanks"]


@pytest.mark.parametrize(
    "text",
    [
        *("$1,250,000 in 2019-2023", "1 234 567 €", "1.000.000.000 hours", "12,34,567 rupees", "$12345678", "2500000"),
        *("p = 0.012345678", "3,14159265", "1234567.89", "10.5 - 12.75", "25000-49999", "50 000 - 60 000", "+2.5%"),
        *(
            "2019 2020 2021",
            "2018/2019",
            "on 2024-01-05 10:30:15",
            "01.02.2023",
            "12/31/1999 - 1/1/2000",
            "(1999-2004)",
        ),
        *("rated 1 2 3 4 5 6 7", "amazon.com or bbc.co.uk", "and/or 24/7", "meet @ 5", "COVID-19 in 2020", "e.g. this"),
    ],
)
def test_amounts_years_dates_and_decimals_stay(text):
    assert redacted([text]) == [text]


@given(st.integers(0, 10**12), st.floats(0, 10**6).map("{:.6f}".format))
def test_any_grouped_amount_or_decimal_stays(amount, decimal):
    texts = [f"about {amount:,} of them", f"it was {decimal} then"]
    assert redacted(texts) == texts


@pytest.mark.parametrize(
    "detail",
    [
        *("someone[at]example[dot]org", "someone (at) example (dot) org", "/u/zubabe", "2001:db8:0:0:0:0:0:1"),
        *("abcdefabcdefabcdefabcdef", "GB82WEST12345698765432", "qq123456c", "RSSMRA85T10A562S", "ABCDE1234F"),
        *("HEGG560427MVZRRL04", "131052-308T", "131052A308T", "AB123456", "1234567-X"),
    ],
)
def test_a_detail_is_removed_from_a_text_that_has_no_other_sign_of_one(detail):
    assert redacted([f"mine is {detail} thanks"]) == [f"mine is {REMOVED} thanks"]


@pytest.mark.parametrize("piece", ["a", "a.", "a@", "1 ", "1.", "1,", "a:", "ab/", "2019 ", "a-", "@a", "A1"])
def test_a_cell_of_the_greatest_length_is_cleaned(piece):
    """A pattern that took quadratic time would never finish here."""
    text = piece * (200_000 // len(piece))
    assert redacted([f"{text}! me@example.org"])[0].endswith(f"! {REMOVED}")
