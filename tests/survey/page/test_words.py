import pytest

from altruism.survey.page.words import Words


@pytest.mark.parametrize(
    ("typed", "text", "matches"),
    [
        ('"open source"', "Open-source, or open source", ["Open-source", "open source"]),
        ("open-source", "open source, not source open", ["open source"]),
        ("'free'", "It is free.", ["free"]),
        ("free,", "free (and free, as in freedom)", ["free", "free"]),
        ("cheap - good", "good and cheap", ["good", "cheap"]),
        ("cafe", "Café or cafe\u0301", ["Café", "café"]),
        ("CAFÉ", "a cafe", ["cafe"]),
        ("strasse zu", "Große Straße … zu", ["Straße", "zu"]),
        ('"car park" "park fee"', "the car park fee", ["car park fee"]),
        ("C++ c#", "C, C++ and C#", ["C++", "C#"]),
        ("?", "why?", ["?"]),
        ("かき", "かぎ", []),
        ("कम", "कमी", []),
    ],
)
def test_words_are_found_and_highlighted_whatever_their_case_accents_and_punctuation(typed, text, matches):
    words = Words.of(typed)
    assert (words.are_in(text), words.pieces(text)[1::2]) == (bool(matches), matches)
