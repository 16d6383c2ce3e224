import math

import pytest

from spacy_ds_wsd.model.combiners import Average, Dempster, Learned
from spacy_ds_wsd.model.explanation import Explanation, SourceReport
from spacy_ds_wsd.report.reasons import disagreement, opinions, why


def explained(probs=None, lemma="bank", **sources):
    """Each source's masses on a, b and c. The model's best sense is a."""
    reports = [
        SourceReport(
            name, {**dict(zip("abc", masses)), "*": 1 - sum(masses)}, 1, 0.5, [("mud (-1)", 1)]
        )
        for name, masses in sources.items()
    ]
    return Explanation(
        "bank", lemma=lemma, probs=probs or {"a": 0.5, "b": 0.3, "c": 0.2}, sources=reports
    )


def sentence(explanation):
    return why(explanation, opinions(explanation, Learned()), "bank")


def test_a_pull_is_the_weighted_log_odds():
    told = explained(prior=(0.2, 0.7, 0.1), linear=(0.8, 0.1, 0.1), near_words=(0, 0, 0))
    heard = opinions(told, Learned())
    assert [(one.source, one.favourite) for one in heard] == [("linear", "a"), ("prior", "b")]
    assert [one.pull for one in heard] == pytest.approx([math.log(8) / 2, math.log(2 / 7) / 2])
    assert heard[0].clues == [("mud", "just before")]
    assert disagreement(heard) == pytest.approx(math.log(3.5) / math.log(28))
    assert sentence(told) == (
        "This sense leads because of the context as a whole (“mud”), though going by overall "
        "frequency it would be “b”."
    )


@pytest.mark.parametrize("combiner", [Learned(), Dempster(), Average()])
def test_sources_that_agree_show_no_disagreement_however_unsure(combiner):
    heard = opinions(explained(**dict.fromkeys("wxyz", (0.4, 0.3, 0.3))), combiner)
    assert (len(heard), disagreement(heard)) == (4, 0)


@pytest.mark.parametrize(
    ("sources", "words"),
    [
        ({"x": (0.4, 0.5, 0.1), "y": (0.4, 0.1, 0.5)}, "No single source puts this sense first"),
        ({"x": (0.35, 0.6, 0.05), "y": (0.35, 0.05, 0.6), "z": (0.4, 0.3, 0.3)}, "split between"),
        ({"x": (0.98, 0.01, 0.01), "y": (0.35, 0.4, 0.25)}, "little speaks against it"),
        ({"x": (0, 0, 0)}, "little more than a guess"),
        ({"my_plugin": (0.8, 0.1, 0.1)}, "because of my plugin"),
        ({"x": (1,)}, "Read as the noun “bank” (50% likely), it has only this sense."),
    ],
)
def test_each_kind_of_win_has_its_sentence(sources, words):
    assert words in sentence(explained(lemma="bank.n", **sources))
