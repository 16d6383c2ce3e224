"""Programs, plug-ins and files made for each release go on working."""

import json
import runpy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy import registry
from spacy.tokens import DocBin

from spacy_ds_wsd import ConfigError, Masses, train
from spacy_ds_wsd.corpora.reading import read_labelled
from spacy_ds_wsd.plugins import Correction, Predictor, Source
from tests.released import surface

RELEASES = [Path(__file__).with_name("0.1.0")]
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
SURFACES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.json"))
each_surface = pytest.mark.parametrize("release", SURFACES, ids=lambda path: path.name)
# The changelog gives the upgrade step of each. Only the package makes the two classes.
REMOVED = {
    *("Training.word_vectors", "Training.wordnet", "Description.wordnet"),
    *("Source.gives_fit", "Source.weight", "Correction.gives_fit", "Correction.weight"),
    *("SenseDisambiguator.join", "plugins.Training", "plugins.Description"),
    *("GlossProjection.v1", "GlossTopic.v1", "SensePatterns.v1", "SenseRank.v1"),
    "SynsetCentroids.v1",
}


def pinned(release, part):
    return json.loads((release / "surface.json").read_text())[part]


def assert_takes_the_same_calls(name, old, new):
    placed = [[one[0] for one in listed if "POSITIONAL" in one[1]] for listed in (old, new)]
    assert placed[1][: len(placed[0])] == placed[0], name
    old, new = ({one[0]: one for one in listed} for listed in (old, new))
    for key, (_, kind, default) in old.items():
        assert new[key][1] == kind and default in ("required", new[key][2]), (name, key)
    for key in new.keys() - old.keys():
        assert new[key][2] != "required" or new[key][1].startswith("VAR"), (name, key)


@each_surface
@pytest.mark.parametrize("part", ["names", "blocks"])
def test_names_and_blocks_take_the_same_arguments(release, part):
    now = getattr(surface, part)()
    for name, parameters in pinned(release, part).items():
        if not name.endswith(tuple(REMOVED)):
            assert_takes_the_same_calls(name, parameters, now[name])


@each_surface
def test_commands_take_the_same_flags(release):
    now = surface.flags()
    for flag, old in pinned(release, "flags").items():
        assert set(old["choices"]) <= set(now[flag]["choices"]), flag
        assert old["required"] or not now[flag]["required"], flag
    commands = {flag.split()[0] for flag in pinned(release, "flags")}
    added = now.keys() - pinned(release, "flags").keys()
    assert not [flag for flag in added if now[flag]["required"] and flag.split()[0] in commands]


@each_release
def test_the_example_plugin_as_it_was_written(release, labels_file):
    plugin = runpy.run_path(release / "example_plugin.py")
    for name in ("Capitals", "TextLength", "MostReliable"):
        registry.misc(f"released.{name}", func=plugin[name])
    lines = ["W{} [Bank|firm]", "w{} [bank|shore]", "w{} [line|short]", "w{} [line|long] a b c d e"]
    nlp = train(
        labels_file(*(line.format(number) for line in lines for number in range(10))),
        sources={
            "capitals": {"@misc": "ds_wsd.NaiveBayes.v1", "view": {"@misc": "released.Capitals"}},
            "length": {"@misc": "released.TextLength"},
        },
        combiner={"@misc": "released.MostReliable"},
    )
    texts = ["New Bank and so on", "new bank", "new line", "new line and so on and on"]
    docs = list(nlp.pipe(texts))
    assert [doc[1]._.sense for doc in docs] == ["firm", "shore", "short", "long"]
    assert [one.features for one in nlp.get_pipe("ds_wsd").explain(docs[0][1]).sources] == [[], []]


class Fixed(Predictor):
    def __init__(self, scores):
        self.scores = scores

    def __call__(self, contexts):
        return Masses.from_scores(contexts.frames, self.scores[contexts.senses])


@dataclass(frozen=True)
class CountsCues(Source):
    """Inherits from the types, and has a field without a default after `weight`."""

    weight: float
    scale: float
    needs = "hints"

    def fit(self, training):
        scores = np.zeros(len(training.contexts.inventory.senses))
        for sense, hint in training.hints.items():
            scores[sense] = self.scale * len({*hint.cues, *hint.definition} & {"mud", "reeds"})
        return {"scores": scores}

    def load(self, arrays):
        return Fixed(arrays["scores"])


class Contrary(Correction):
    """It opposes what the labels say of the raw text."""

    weight = 50.0

    def correct(self, training, from_labels, from_all):
        assert from_all == pytest.approx(from_labels, abs=0.01)
        return {"scores": -np.bincount(training.unlabelled.senses, from_labels)}

    def load(self, arrays):
        def predict(contexts):
            return Masses.from_scores(contexts.frames, arrays["scores"][contexts.senses])

        predict.clues = lambda contexts: {"spite": arrays["scores"][contexts.senses]}
        return predict


def test_the_optional_members_of_a_source(labels_file, tmp_path):
    registry.misc("released.CountsCues", func=lambda: CountsCues(1.0, 5.0))
    registry.misc("released.Contrary", func=lambda: Contrary())
    sources = {
        "prior": {"@misc": "ds_wsd.Prior.v1"},
        "cues": {"@misc": "released.CountsCues"},
        "contrary": {"@misc": "released.Contrary"},
    }
    data = labels_file(*(f"w{n} [bank|firm]" for n in range(9)), "the [bank|shore]")
    terms = tmp_path / "terms.yml"
    terms.write_text("bank:\n  senses: {firm: money, shore: {cues: [mud, reeds]}}")

    def told(**extra):
        nlp = train(data, sources=sources, **extra)
        return nlp.get_pipe("ds_wsd").explain(nlp("a bank")[1])

    assert [one.name for one in told().sources] == ["prior"]
    assert told(inventory=terms).sources[1].masses["shore"] > 0.99
    contrary = told(unlabelled=["a bank"] * 20)
    assert contrary.sense == "shore" and contrary.sources[1].features[0][0] == "spite"


def test_a_source_with_adapt_is_told_what_to_write_instead(labels_file):
    class Adapting(CountsCues):
        needs = None

        def adapt(self, training, from_labels, from_all):
            return self.fit(training)

    registry.misc("released.Adapting", func=lambda: Adapting(1.0, 1.0))
    with pytest.raises(ConfigError, match="Correction"):
        train(labels_file("the [bank|shore]"), sources={"a": {"@misc": "released.Adapting"}})


@each_release
def test_a_docbin_keeps_its_values(release):
    nlp = spacy.blank("en")
    nlp.add_pipe("ds_wsd")
    docs = list(DocBin().from_disk(release / "tagged.spacy").get_docs(nlp.vocab))
    lines = (release / "tagged.jsonl").read_text().splitlines()
    for token, line in zip([token for doc in docs for token in doc], lines, strict=True):
        for name, value in json.loads(line).items():
            stored = token._.get(name)
            assert (list(stored) if isinstance(stored, tuple) else stored) == pytest.approx(value)
    assert [span.text for span in docs[0].spans["senses"]] == ["bank", "raised", "interest rates"]


@each_release
def test_the_labelling_file_is_read_whole(release):
    records = list(read_labelled(release / "answers.jsonl"))
    marks = [(r.text[m.start : m.end], m.labels, m.lemma) for r in records for m in r.marks]
    assert marks == [
        ("bank", ("river",), "bank"),
        ("bank", (), "bank"),
        ("banks", ("finance",), "bank"),
    ]
    assert records[0].group == "log-7"
