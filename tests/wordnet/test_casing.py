import pytest
import spacy

from spacy_ds_wsd.views.casing import Casing
from spacy_ds_wsd.views.tokens import Tokens


@pytest.mark.parametrize(
    ("text", "caseless"),
    [
        ("Rail Union Calls Off the Strike", "Rail Union Calls Off the Strike"),
        ("WET FLOOR", "WET FLOOR"),
        ("Storm Closes Port\nShips waited outside.", "Storm Closes Port"),
        ("We waited. THEN IT BROKE! Nobody came.", "THEN IT BROKE !"),
        ("Maria Stone", ""),
        ("It was Maria Stone of Lake City.", ""),
        ("", ""),
    ],
)
def test_headlines_are_told_from_sentences_with_names(text, caseless):
    tokens = Tokens([spacy.blank("en")(text)])
    found = Casing.of(tokens).caseless.nonzero()[0]
    assert " ".join(tokens.token(position).text for position in found) == caseless
