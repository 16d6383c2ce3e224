import pytest
import spacy
from spacy.tokens import Span


def token_in(nlp, marked):
    start = marked.index("[")
    return next(one for one in nlp(marked.replace("[", "").replace("]", "")) if one.idx == start)


@pytest.fixture(scope="module", params=["blank", "entities"])
def english(request):
    if request.param == "blank":
        return request.getfixturevalue("blank")
    nlp = spacy.load(request.getfixturevalue("small_english"))
    nlp.add_pipe("ds_wsd")
    return nlp


# All the sentences here are model-labelled.
@pytest.mark.parametrize(
    "text",
    [
        "The report was written by Helen [Wood] last spring.",
        "[Grace] Okafor chaired the meeting.",
        "We asked Mrs [Fisher] about the plan.",
        "She posted the photo on [Twitter] yesterday.",
        "A statement from [Paris] Okafor was read out.",
    ],
)
def test_names_get_no_sense_and_a_reason(english, text):
    token = token_in(english, text)
    assert token._.sense is None
    assert "looks like a name" in english.get_pipe("ds_wsd").explain(token).reason


@pytest.mark.parametrize(
    ("text", "sense"),
    [
        ("The train reached [Berlin] at noon.", "berlin.n.01"),
        ("They export tea from [China] by sea.", "china.n.01"),
        ("She read a play by [Shakespeare] at school.", "shakespeare.n.01"),
        ("[Wood] burns well when it is dry.", "wood.n.01"),
        ("It opens on [Friday] at nine.", "friday.n.01"),
    ],
)
def test_listed_names_and_opening_words_keep_their_sense(english, text, sense):
    assert token_in(english, text)._.sense == sense


def test_an_entity_can_make_a_listed_place_a_name(blank):
    def sense(label):
        doc = blank.make_doc("We spoke of Florence at length.")
        doc.ents = [Span(doc, 3, 4, label)]
        return blank(doc)[3]._.sense

    assert (sense("GPE"), sense("PERSON")) == ("firenze.n.01", None)


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("Could you [switch] the kitchen light off?", "switch_off"),
        ("She [picked] them up at the station.", "pick_up"),
        ("They [called] the match off because of rain.", "call_off"),
        ("He [put] his coat on and left.", "put_on"),
        ("He [put] his coat on the chair.", "put"),
        ("They [pushed] the cart up the hill.", "push"),
        ("She [took] a coin out of her purse.", "take"),
    ],
)
def test_a_verb_joins_its_particle_but_not_a_preposition(english, text, lemma):
    assert token_in(english, text)._.sense_key.partition("%")[0] == lemma


def test_a_particle_has_no_sense_of_its_own(english):
    token = token_in(english, "She picked them [up] at the station.")
    assert token._.sense is None
    assert "particle" in english.get_pipe("ds_wsd").explain(token).reason


def test_a_particle_in_the_next_document_is_not_joined(blank):
    first, _ = blank.pipe(["She picked them", "up"])
    assert first[1]._.sense_key.startswith("pick%")


@pytest.mark.parametrize("case", [str.upper, str.title])
def test_capitals_and_title_case_change_no_sense(english, case):
    text = "Heavy storms close the airport and delay flights"
    assert [one._.sense for one in english(case(text))] == [one._.sense for one in english(text)]


def test_a_common_word_with_a_capital_of_its_own_is_a_brand(english):
    assert token_in(english, "Investors sold [Zoom] and bought gold.")._.sense is None


def test_the_reading_whose_senses_fit_wins(english):
    # WordNet lists "pants" as underwear, and "pant" as trousers.
    assert token_in(english, "He wore grey [pants] and a tie.")._.sense == "trouser.n.01"


def test_an_adverb_does_not_swallow_the_next_nouns_adjective(english):
    assert token_in(english, "We met in the [main] hall.")._.sense_key.startswith("main%")
    assert token_in(english, "In the [main], we agree.")._.sense_key.startswith("in_the_main%")


@pytest.mark.parametrize("text", ["We are gon[na] leave.", "i[m] tired"])
def test_a_piece_of_a_contraction_is_no_word(english, text):
    assert token_in(english, text)._.sense is None
