"""Senses that WordNet lacks, expressions and names as hypotheses, and reasons that name words.

All the sentences here are model-labelled.
"""

import csv
import io
import json

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_ds_wsd import is_a, meaning, records, train
from spacy_ds_wsd.lexicon.taxonomy import node

CLOUD = "We moved the database and its backups to the cloud."
NETWORK = "computer_network.n.01"


def token_in(nlp, marked):
    start = marked.index("[")
    return next(one for one in nlp(marked.replace("[", "").replace("]", "")) if one.idx == start)


def explained(nlp, marked):
    return nlp.get_pipe("ds_wsd").explain(token_in(nlp, marked))


@pytest.mark.parametrize("pipeline", ["blank", "tagged", "accurate"])
def test_a_present_day_sense_is_a_kind_of_a_synset(request, pipeline):
    nlp = request.getfixturevalue(pipeline)
    cloud = nlp(CLOUD)[-2]
    assert (cloud._.sense, cloud._.sense_key) == (NETWORK, None)
    assert cloud._.supersense == node(NETWORK).supersense
    found = meaning(cloud)
    assert (found.exact, found.synonyms, found.hypernyms) == (
        False,
        ("cloud computing",),
        (NETWORK,),
    )
    assert found.definition.startswith("remote servers")
    assert is_a(cloud, NETWORK) > 0.5 and is_a(cloud, "entity.n.01") > 0.9
    assert meaning(token_in(nlp, "How brave this [man] was!"), definition=False).exact
    everyday = token_in(nlp, "Rain fell from a grey [cloud] in the sky.")
    assert everyday._.sense == "cloud.n.02" and meaning(everyday, definition=False).exact


@pytest.mark.parametrize("form", ["podcast", "podcasts"])
def test_a_new_word_has_a_sense(blank, form):
    token = token_in(blank, f"I listen to her [{form}] on the train.")
    assert node(token._.sense) and not meaning(token).exact


def test_records_have_the_exact_sense_even_from_a_saved_doc(blank):
    saved = DocBin(docs=[blank(CLOUD)], store_user_data=True).to_bytes()
    (doc,) = DocBin().from_bytes(saved).get_docs(spacy.blank("en").vocab)
    rows = {row["text"]: row for row in records(doc)}
    cloud = rows["cloud"]
    assert (cloud["sense"], cloud["exact"], cloud["sense_key"]) == (NETWORK, False, None)
    assert cloud["definition"].startswith("remote servers")
    assert rows["database"]["exact"] is True


def test_tag_and_explain_show_the_exact_sense(blank, cli, tmp_path):
    (path := tmp_path / "in.txt").write_text(CLOUD)
    definition = meaning(blank(CLOUD)[-2]).definition
    line = cli("tag", path).out.splitlines()[-1]
    assert f"< {NETWORK}" in line and f"{definition} (cloud computing)" in line
    span = json.loads(cli("tag", path, "--format", "jsonl").out)["spans"][-1]
    assert (span["label"], span["exact"], span["definition"]) == (NETWORK, False, definition)
    rows = csv.DictReader(io.StringIO(cli("tag", path, "--format", "csv").out))
    exact = {row["word"]: row["exact"] for row in rows}
    assert (exact["database"], exact["cloud"]) == ("true", "false")
    told = cli("explain", CLOUD, "--word", "cloud").out
    assert f"cloud → a kind of {NETWORK}" in told and definition in told


def test_a_key_file_has_a_wordnet_key_even_for_a_present_day_sense(cli, tmp_path):
    words = "".join(f"<wf>{word}</wf>" for word in CLOUD.split()[:-1])
    (path := tmp_path / "in.xml").write_text(
        f'<corpus lang="en"><text id="d"><sentence id="d.s">{words}'
        '<instance id="d.s.t" lemma="cloud" pos="NOUN">cloud</instance></sentence></text></corpus>'
    )
    name, key = cli("tag", path, "--format", "key").out.split()
    assert name == "d.s.t" and key.startswith("cloud%1:") and meaning(key, definition=False)


def test_a_users_sense_has_its_parents_supersense_and_hypernyms(tmp_path):
    senses = {"pet": {"definition": "a dog with floppy ears", "is_a": "dog.n.01"}}
    train(inventory={"doodle": {"senses": senses}}, closed=True).to_disk(tmp_path / "model")
    token = spacy.load(tmp_path / "model")("Our doodle barks.")[1]
    assert (token._.sense, token._.supersense) == ("pet", "noun.animal")
    found = meaning(token)
    assert (found.definition, found.exact) == ("a dog with floppy ears", True)
    assert found.hypernyms == ("dog.n.01",)
    assert is_a(token, "animal.n.01") > 0.9 and is_a(token, "plant.n.02") < 0.1


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("Two hundred workers got [laid] off at the plant.", "lay_off"),
        ("He dropped his [phone] in the lake.", "phone"),
        ("She paid with a [credit] card.", "credit_card"),
        ("The plane [took] off at dawn.", "take_off"),
    ],
)
def test_an_expression_is_weighed_against_its_words(english, text, lemma):
    assert explained(english, text).lemma.rpartition(".")[0] == lemma


def test_an_expression_spans_a_line_break_but_no_blank_line(blank):
    assert explained(blank, "She paid by [credit]\ncard.").lemma == "credit_card.n"
    assert explained(blank, "She paid by [credit]\n\ncard.").lemma == "credit.n"


def test_going_to_a_place_is_no_auxiliary(english):
    assert explained(english, "They are [going] to court.").lemma


def test_a_name_may_open_a_sentence(english):
    name = explained(english, "[Apple] announced a new phone on Monday.")
    assert name.sense is None and "name" in name.reason
    assert token_in(english, "[Call] Okafor today.")._.sense
    assert token_in(english, "[Apples] ripen on the tree in autumn.")._.sense == "apple.n.01"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("It is [going] to rain.", "auxiliary"),
        ("We [have] to leave.", "auxiliary"),
        ("He [used] to smoke.", "auxiliary"),
        ("The bug is in src/[wallet]/wallet.cpp somewhere.", "identifier"),
        ("Install [auto]-close-tag|for|0.5 first.", "identifier"),
        ("Run it with /usr/[bin]/env now.", "identifier"),
        ("Please [re]-run the job.", "piece"),
        ("Tick the box marked [x] now.", "letter"),
        ("The detector applies [NMS] to the boxes.", "name"),
        ("[Oh] no, she is only 17.", "interjection"),
        ("That is so important to [us]", "function word"),
        ("She writes a column for the [FT] now.", "name"),
    ],
)
def test_grammar_code_and_initials_are_no_words(english, text, reason):
    told = explained(english, text)
    assert told.sense is None and reason in told.reason


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("We [have] two cats.", "have.v"),
        ("This key is [used] to sign releases.", "use.v"),
        ("Check the [input]/output log.", "input.n"),
        ("It is _[wrong]_ to lie.", "wrong.a"),
        ("Sales fell, [according] to the bank.", "according.a"),
        ("They sell to the high-end [market].", "market.n"),
        ("He met the ex-[prime] minister.", "prime_minister.n"),
        ("- [Fix] the leak", "fix.v"),
        ("The [CEO] resigned.", "ceo.n"),
        ("They flew to the [US] today.", "us.n"),
        ("They met [President] Okafor there.", "president.n"),
    ],
)
def test_words_that_look_like_those_keep_their_senses(english, text, lemma):
    assert explained(english, text).lemma == lemma


@pytest.mark.parametrize("text", ["I can't imagine why it doesn't work.", "We've won, ain't we?"])
def test_either_apostrophe_gives_the_same_targets(blank, text):
    straight, curly = (blank(text.replace("'", mark)) for mark in "'’")
    assert (
        [one.text for one in curly.spans["senses"]]
        == [one.text for one in straight.spans["senses"]]
        != []
    )


@pytest.mark.parametrize("pipeline", ["blank", "accurate"])
def test_reasons_name_words_of_the_text(request, pipeline):
    told = explained(request.getfixturevalue(pipeline), "the muddy [bank] of the river.")
    clues = [clue for source in told.sources for clue, _ in source.features]
    assert {"river", "muddy"} & set(clues)
    assert all("∅" not in clue and any(map(str.isalnum, clue)) for clue in clues)


def test_doubt_about_the_part_of_speech_has_its_evidence(blank):
    told = explained(blank, "They [book] flights.")
    assert list(told.candidates) == ["book.v", "book.n"]
    assert any("they" in clue.lower() for clue, _ in told.candidate_clues)


KNOWN_MISS = "Logging has stripped"


def missed_cases(nlp, shared, wanted):
    lines = (shared / "cases" / "open-world.jsonl").read_text("utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if wanted(case["text"])]
    if not cases:
        raise LookupError("no such case")
    for case in cases:
        sense = nlp(case["text"]).char_span(case["start"], case["end"])[0]._.sense
        if sense in case["not"] if "not" in case else sense not in (case["senses"] or [None]):
            yield case["text"], sense


def test_open_world_cases(blank, shared):
    assert not [*missed_cases(blank, shared, lambda text: KNOWN_MISS not in text)]


@pytest.mark.xfail(strict=True, raises=AssertionError, reason="a known miss without a tagger")
def test_an_open_world_miss(blank, shared):
    assert not [*missed_cases(blank, shared, lambda text: KNOWN_MISS in text)]
