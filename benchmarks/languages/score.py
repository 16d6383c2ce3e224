"""Accuracy on SemEval-2015 in a language that `ds-wsd download` has set up."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

from sklearn.metrics import roc_auc_score

from benchmarks.common import run, save_metrics
from spacy_ds_wsd.corpora.reading import read_labelled
from spacy_ds_wsd.corpora.records import Record, Words
from spacy_ds_wsd.evaluation.end_to_end import end_to_end
from spacy_ds_wsd.evaluation.grading import MOST_FREQUENT
from spacy_ds_wsd.evaluation.metrics import scores
from spacy_ds_wsd.evaluation.protocols import evaluate
from spacy_ds_wsd.evidence.masses import IGNORANCE
from spacy_ds_wsd.loading import open_pipeline


def semeval(folder: Path, language: str) -> list[Record]:
    return list(read_labelled(folder / f"semeval2015-{language}.data.xml"))


def as_raw_text(record: Record) -> Record:
    """The data joins an expression with underscores, which would give it away."""
    return replace(record, text=record.text.replace("_", " "), words=None)


def sentences(record: Record) -> Iterator[Record]:
    words = record.words
    assert words and words.sent_starts and words.pos and words.lemmas
    offsets = list(accumulate((len(word) + 1 for word in words.words), initial=0))
    firsts = [at for at, opens in enumerate(words.sent_starts) if opens]
    for first, last in pairwise([*firsts, len(words.words)]):
        start, end, part = offsets[first], offsets[last], slice(first, last)
        inside = (mark for mark in record.marks if start <= mark.start < end)
        marks = [replace(one, start=one.start - start, end=one.end - start) for one in inside]
        own = Words(
            words.words[part], words.spaces[part], None, words.pos[part], words.lemmas[part]
        )
        yield Record(record.text[start:end], marks, record.place, own)


def with_strangers(record: Record) -> Record:
    """Each target takes the lemma of one far away, so that none of its candidates fits."""
    marks, half = record.marks, len(record.marks) // 2
    swapped = []
    for at, mark in enumerate(marks):
        later = (*marks[at:], *marks[:at])[half:]
        other = next(
            (one for one in later if one.pos == mark.pos and one.lemma != mark.lemma), None
        )
        swapped += [replace(mark, lemma=other.lemma)] if other else []
    return replace(record, marks=swapped)


def measure(folder: Path, language: str) -> dict[str, float]:
    nlp, records = open_pipeline(None, f"blank:{language}"), semeval(folder, language)
    grades = evaluate(nlp, records)
    whole = scores(grades)
    alone = scores(evaluate(nlp, [one for record in records for one in sentences(record)]))
    raw = end_to_end(nlp, list(map(as_raw_text, records)))
    answers = [(one.answer, one.gold) for one in grades if one.answer]
    missing = [answer.probs.keys().isdisjoint(gold) for answer, gold in answers]
    ignorance = [answer.bpa[IGNORANCE] for answer, _ in answers]
    strange = [
        one.answer.bpa[IGNORANCE]
        for one in evaluate(nlp, map(with_strangers, records))
        if one.answer and one.answer.probs.keys().isdisjoint(one.gold)
    ]
    fitting = [one for one, lacks in zip(ignorance, missing) if not lacks]
    covered = sum(not set(answer.sense_set).isdisjoint(gold) for answer, gold in answers)
    return {
        "n": whole["n"],
        "right sense listed": missing.count(False) / whole["n"],
        "commonest in SemCor": whole["baselines"][MOST_FREQUENT],
        "prior alone": whole["baselines"]["prior"],
        "glosses alone": whole["baselines"]["glosses"],
        "accuracy": whole["accuracy"],
        "ece": whole["ece"],
        "each sentence alone": alone["accuracy"],
        "ece, each sentence alone": alone["ece"],
        "found in raw text": raw["found"],
        "accuracy from raw text": raw["end_to_end"],
        "set holds a listed right sense": covered / missing.count(False),
        "AUROC, right sense not listed": roc_auc_score(missing, ignorance),
        "AUROC, another word's senses": roc_auc_score(
            [0] * len(fitting) + [1] * len(strange), fitting + strange
        ),
    }


def main(languages: list[str], folder: Path = Path("../shared/multilingual")) -> None:
    figures = {language: measure(folder, language) for language in languages}
    print(f"{'':32}", *(f"{language:>8}" for language in languages))
    for name in figures[languages[0]]:
        print(f"{name:32}", *(f"{one[name]:8.4g}" for one in figures.values()))
    save_metrics("languages", figures)


if __name__ == "__main__":
    run(main)
