import csv
import gc
import json
import multiprocessing
import os
from itertools import count, islice
from multiprocessing import connection

import pytest

from spacy_ds_wsd import WsdError
from spacy_ds_wsd.bulk import sections, streaming
from spacy_ds_wsd.bulk.documents import tag_documents
from spacy_ds_wsd.bulk.processes import map_in_processes
from spacy_ds_wsd.bulk.streaming import PipelineSpec, Worker, stream
from spacy_ds_wsd.corpora.records import Record


@pytest.mark.parametrize("processes", [1, 2])
def test_an_endless_input_is_read_only_as_needed(sample_model, processes):
    numbers = count()
    records = (Record(f"{number} " + "bank. " * 1000) for number in numbers)
    batches = stream(PipelineSpec(sample_model), tag_documents, records, processes)
    firsts = [int(one["text"].split()[0]) for batch in islice(batches, 2) for one in batch]
    batches.close()
    assert firsts == list(range(8))
    assert next(numbers) <= 50


@pytest.mark.parametrize("bundled", [False, True])
def test_a_full_vocabulary_stops_growing_and_changes_no_answer(sample_model, monkeypatch, bundled):
    spec = PipelineSpec(None if bundled else sample_model)
    growing = Worker(spec)
    monkeypatch.setattr(streaming, "VOCABULARY_GROWTH", -1)
    full = Worker(spec)
    size = len(full.nlp.vocab.strings)
    for batch in range(3):
        records = [Record(f"w{batch}x{n} didn't moor by the river bank.") for n in range(20)]
        assert full(tag_documents, records) == growing(tag_documents, records)
    assert len(full.nlp.vocab.strings) == size < len(growing.nlp.vocab.strings)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_a_worker_that_dies_is_one_error(sample_model):
    records = (Record("bank. " * 4000) for _ in count())
    batches = stream(PipelineSpec(sample_model), tag_documents, records, 2)
    others = set(multiprocessing.active_children())
    next(batches)
    (set(multiprocessing.active_children()) - others).pop().kill()
    with pytest.raises(WsdError, match="process died"):
        list(islice(batches, 100))


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="too slow to start")
def test_more_processes_than_windows_can_wait_on(monkeypatch):
    def limited(handles, *more, wait=connection.wait):
        assert len(handles) <= 63
        return wait(handles, *more)

    monkeypatch.setattr(connection, "wait", limited)
    monkeypatch.setattr("spacy_ds_wsd.bulk.processes.wait", limited)
    assert list(map_in_processes(lambda: abs, range(0, -300, -1), 64)) == list(range(300))


def test_an_error_in_a_worker_reaches_the_caller():
    with pytest.raises(WsdError, match="untrained"):
        list(stream(PipelineSpec(base="blank:de"), tag_documents, [Record("die Bank")], 2))


def test_processes_that_start_afresh_give_the_same(sample_model, monkeypatch):
    spec, records = PipelineSpec(sample_model), [Record("the river bank " * 2000)] * 3
    monkeypatch.setattr(streaming, "multiprocessing", multiprocessing.get_context("spawn"))
    monkeypatch.setattr(multiprocessing, "Process", multiprocessing.get_context("spawn").Process)
    assert list(stream(spec, tag_documents, records, 2)) == list(
        stream(spec, tag_documents, records)
    )


def test_a_stream_thaws_the_collector_and_puts_its_settings_in_the_config(sample_model):
    def job(nlp, _):
        return gc.get_freeze_count() > 0, nlp.config["components"]["ds_wsd"]["min_confidence"]

    spec = PipelineSpec(sample_model, settings={"min_confidence": 0.5})
    assert list(stream(spec, job, [Record("a bank")])) == [(True, 0.5)]
    assert gc.get_freeze_count() == 0


@pytest.mark.parametrize("name", ["jsonl", "csv"])
def test_a_very_long_line_is_tagged_in_sections(cli, tmp_path, monkeypatch, name):
    text = "of the. " * 30 + "The «geese» met a heron. " * 20 + "of the. " * 30 + "An oboe."
    (path := tmp_path / "in.jsonl").write_text(f"{json.dumps({'id': 7, 'text': text})}\n" * 2)

    def places():
        out = cli("tag", path, "--format", name).out
        if name == "csv":
            return [
                (row["start"], row["end"], row["word"]) for row in csv.DictReader(out.splitlines())
            ]
        lines = map(json.loads, out.splitlines())
        return [
            (one["id"], one["text"], [(s["start"], s["end"], s["lemma"]) for s in one["spans"]])
            for one in lines
        ]

    whole = places()
    monkeypatch.setattr(sections, "MAX_WHOLE_CHARS", 200)
    monkeypatch.setattr(sections, "SECTION_CHARS", 100)
    assert places() == whole and len(whole) > 1
