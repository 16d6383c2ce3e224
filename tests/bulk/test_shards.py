"""What a bulk run does with each file. A loop stands in for Ray, which only deals them out."""

import gzip
import json
import shutil
from contextlib import nullcontext
from importlib.util import find_spec

import pytest
import spacy

from spacy_ds_wsd import train
from spacy_ds_wsd.bulk import many_files, shard_tagger
from tests.conftest import unavailable

RIVER = "Ducks nested on the muddy bank of the river."


@pytest.fixture
def bulk(ray_extra, cli, sample_model, tmp_path, monkeypatch):
    def deal(ray, shards, arguments, workers):
        return map(shard_tagger.ShardTagger(*arguments), shards)

    monkeypatch.setattr(many_files, "ray_session", lambda *_: nullcontext())
    monkeypatch.setattr(many_files, "_run", deal)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    return lambda *args: cli("bulk", "in", "-o", "out", "--model", sample_model, *args)


def write(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def read(path):
    return list(map(json.loads, path.read_text("utf-8").splitlines()))


def test_parquet_holds_what_jsonl_does(bulk, tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = pa.table({"id": pa.array([1, 2], pa.int8()), "text": [RIVER, ""]})
    pq.write_table(table, tmp_path / "in" / "a.parquet")
    assert bulk().code == bulk("--format", "parquet").code == 0
    written = pq.read_table(tmp_path / "out" / "a.parquet")
    assert written.schema.field("id").type == pa.int8()
    rows, lines = written.to_pylist(maps_as_pydicts="strict"), read(tmp_path / "out" / "a.jsonl")
    assert rows[1] == lines[1] == {"id": 2, "text": "", "spans": []}
    (span,) = lines[0]["spans"]
    assert span["label"] == "river"
    assert {name: rows[0]["spans"][0][name] for name in span} == span


def test_fields_of_mixed_types_become_json_text_in_parquet(bulk, tmp_path):
    import pyarrow.parquet as pq

    write(
        tmp_path / "in" / "a.jsonl",
        {"text": "a", "x": 1, "y": 1},
        {"text": "b", "x": [2], "y": 0.5},
    )
    (tmp_path / "in" / "empty.jsonl").touch()
    assert bulk("--format", "parquet").code == 0
    columns = pq.read_table(tmp_path / "out" / "a.parquet").to_pydict()
    assert (columns["x"], columns["y"]) == (["1", "[2]"], [1.0, 0.5])
    assert not len(pq.read_table(tmp_path / "out" / "empty.parquet"))


@pytest.mark.parametrize("output_format", ["jsonl", "parquet"])
def test_bad_records_are_set_aside_with_their_places(bulk, tmp_path, output_format):
    lines = [b'{"text": "a"}', b"{oops", b'{"body": "b"}', b'{"text": "\xff"}', b"[]", b""]
    lines.append(b'{"text": "half a pair \\ud83d", "note": "\\ud83d"}')
    (tmp_path / "in" / "deep").mkdir()
    (tmp_path / "in" / "deep" / "a.jsonl.gz").write_bytes(gzip.compress(b"\n".join(lines)))
    done = bulk("--format", output_format)
    assert (done.code, "has 2 document(s)" in done.err) == (3, True)
    rejected = read(tmp_path / "out" / "_rejected" / "deep" / f"a.{output_format}.log")
    assert [one["place"].rpartition(":")[2] for one in rejected] == ["2", "3", "4", "5"]
    assert rejected[0]["record"] == "{oops"


def test_a_text_that_breaks_the_pipeline_costs_only_itself(bulk, tmp_path, monkeypatch):
    def fragile(nlp, records, tag=shard_tagger.tag_documents):
        if any(record.text == "poison" for record in records):
            raise RuntimeError("no")
        return tag(nlp, records)

    monkeypatch.setattr(shard_tagger, "tag_documents", fragile)
    write(tmp_path / "in" / "a.jsonl", *({"text": text} for text in ("a", "poison", "b")))
    assert "a.jsonl:2: the pipeline failed" in bulk().err
    assert [line["text"] for line in read(tmp_path / "out" / "a.jsonl")] == ["a", "b"]


def test_a_damaged_file_has_no_output_and_stops_no_other(bulk, tmp_path):
    write(tmp_path / "in" / "good.jsonl", {"text": RIVER})
    (tmp_path / "in" / "bad.parquet").write_bytes(b"PAR1 nonsense")
    (tmp_path / "in" / "cut.jsonl.gz").write_bytes(gzip.compress(b'{"text": "a"}\n' * 99)[:-9])
    done = bulk()
    assert (done.code, "2 file(s) have no output" in done.err) == (1, True)
    assert [path.name for path in (tmp_path / "out").glob("*.jsonl")] == ["good.jsonl"]


def test_a_file_is_tagged_again_when_anything_behind_it_changes(bulk, tmp_path, labels_file):
    def tagged(*args):
        return "Tagged 1 file" in bulk(*args).err

    write(source := tmp_path / "in" / "a.jsonl", {"text": RIVER}, {})
    assert [tagged(), tagged()] == [True, False]
    write(source, {"text": RIVER})
    assert [tagged(), tagged()] == [True, False]
    assert not list((tmp_path / "out" / "_rejected").iterdir())
    (tmp_path / "out" / "a.jsonl").unlink()
    assert tagged()
    train(labels_file("a [bank|other]")).to_disk(tmp_path / "other")
    assert tagged("--model", "other")
    assert tagged("--model", "other", "--min-confidence", 0.5)


def test_a_file_that_keeps_killing_workers_is_given_up(bulk, tmp_path, monkeypatch):
    write(tmp_path / "in" / "a.jsonl", {"text": RIVER})
    for attempt in range(shard_tagger.MAX_ATTEMPTS):
        (tmp_path / "out" / ".drafts" / "a.jsonl" / str(attempt)).mkdir(parents=True)
    with monkeypatch.context() as patch:
        patch.setattr(many_files, "_clear_drafts", lambda shards: None)
        assert "workers died on it" in bulk().err
    assert bulk().code == 0


def test_outputs_that_would_clash_are_refused(bulk, tmp_path):
    assert "no file here" in bulk().err
    for name in ("a.jsonl", "a.ndjson"):
        write(tmp_path / "in" / name, {"text": "a"})
    assert "would both be written" in bulk().err
    assert "overlap" in bulk("-o", "in/out").err


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["a.jsonl", "_rejected/a.jsonl.log"])
@pytest.mark.parametrize("tagged_before", [False, True])
def test_a_users_file_is_replaced_only_on_request(bulk, tmp_path, name, tagged_before):
    write(tmp_path / "in" / "a.jsonl", {"text": RIVER}, {})
    if tagged_before:
        assert bulk().code == 3
    (own := tmp_path / "out" / name).parent.mkdir(parents=True, exist_ok=True)
    write(own, {"text": "my own work"})
    for source in ("a.jsonl", "b.jsonl"):
        write(tmp_path / "in" / source, {"text": "a bank"})
    before, refused = snapshot(tmp_path / "out"), bulk()
    assert (refused.code, name in refused.err, "--overwrite" in refused.err) == (1, True, True)
    assert snapshot(tmp_path / "out") == before
    assert bulk("--overwrite").code == 0
    assert not any(b"my own" in content for content in snapshot(tmp_path / "out").values())


def test_a_rerun_keeps_a_corrected_output_unless_told_to_overwrite(bulk, tmp_path):
    write(tmp_path / "in" / "a.jsonl", {"text": RIVER})
    bulk()
    tagged = (output := tmp_path / "out" / "a.jsonl").read_text()
    output.write_text(corrected := tagged.replace('"river"', '"shore"'))
    (notes := tmp_path / "out" / ".drafts" / "notes.txt").parent.mkdir()
    notes.touch()
    assert (bulk().code, output.read_text(), notes.exists()) == (0, corrected, True)
    assert (bulk("--overwrite").code, output.read_text()) == (0, tagged)
    assert "skipped 1" in bulk("--overwrite").err


def test_a_file_that_appears_during_the_run_is_kept(bulk, tmp_path, monkeypatch):
    def meanwhile(nlp, records, tag=shard_tagger.tag_documents):
        (tmp_path / "out" / "a.jsonl").write_text("mine")
        return tag(nlp, records)

    monkeypatch.setattr(shard_tagger, "tag_documents", meanwhile)
    write(tmp_path / "in" / "a.jsonl", {"text": RIVER})
    assert (bulk().code, (tmp_path / "out" / "a.jsonl").read_text()) == (1, "mine")


@pytest.mark.parametrize("published", [1, 2])
def test_a_run_that_stops_between_its_files_is_resumed(bulk, tmp_path, monkeypatch, published):
    left = iter(range(published))

    def stopping(place, draft, publish=many_files.Place.publish):
        if next(left, None) is None:
            raise OSError("stopped")
        publish(place, draft)

    write(tmp_path / "in" / "a.jsonl", {"text": RIVER}, {})
    with monkeypatch.context() as patch:
        patch.setattr(many_files.Place, "publish", stopping)
        assert bulk().code == 1
    assert (bulk().code, len(read(tmp_path / "out" / "a.jsonl"))) == (3, 1)


def test_no_input_and_no_folder_is_ever_replaced(bulk, tmp_path, sample_model):
    (source := tmp_path / "out" / "a.jsonl").parent.mkdir()
    write(source, {"text": RIVER})
    (tmp_path / "in" / "a.jsonl").symlink_to(source)
    assert "also an input" in bulk("--overwrite").err
    assert read(source) == [{"text": RIVER}]

    model = shutil.copytree(sample_model, tmp_path / "model")
    shutil.copy(source, model)
    assert "also an input" in bulk("--overwrite", "--model", model, "-o", model).err
    (tmp_path / "other" / "a.jsonl").mkdir(parents=True)
    assert "is a folder" in bulk("--overwrite", "-o", "other").err


def test_a_folder_is_known_under_another_name(ray_extra, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "alias").symlink_to("in")  # unresolved, it is what "IN" is on macOS
    folder = many_files.Place.of(tmp_path)
    assert (folder / "alias" / "out").lies_in(folder / "in")
    assert not (folder / "out").lies_in(folder / "in")


def test_a_change_to_another_components_data_is_tagged_again(bulk, sample_model, tmp_path):
    write(tmp_path / "in" / "a.jsonl", {"text": "Ducks nested by the shore."})
    nlp = spacy.load(sample_model)
    ruler = nlp.add_pipe("attribute_ruler", first=True)
    for lemma, found in (("shore", 0), ("bank", 1)):
        ruler.add([[{"LOWER": "shore"}]], {"LEMMA": lemma})
        nlp.to_disk(tmp_path / "ruled")
        assert "Tagged 1 file" in bulk("--model", "ruled").err
        assert len(read(tmp_path / "out" / "a.jsonl")[0]["spans"]) == found
    assert "skipped 1" in bulk("--model", "ruled").err


@pytest.fixture
def s3(ray_extra, monkeypatch):
    """An S3-compatible server on loopback. Gives its file system, and a path's URI."""
    if find_spec("moto") is None:
        unavailable('needs moto: pip install ".[dev]"')
    from moto.server import ThreadedMotoServer
    from pyarrow.fs import FileSystem

    # With these, the client asks no other host for its keys or its region.
    settings = {"AWS_EC2_METADATA_DISABLED": "true", "AWS_DEFAULT_REGION": "us-east-1"}
    for name, value in {**settings, "no_proxy": "127.0.0.1"}.items():
        monkeypatch.setenv(name, value)
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    options = (
        f"endpoint_override=127.0.0.1:{server.get_host_and_port()[1]}&scheme=http&region=us-east-1"
    )

    def uri(path):
        return f"s3://key:secret@corpus/{path}?{options}"

    system = FileSystem.from_uri(uri("") + "&allow_bucket_creation=true")[0]
    system.create_dir("corpus")
    yield system, uri
    server.stop()


def test_an_object_store_is_read_written_and_resumed(bulk, s3, cli, sample_model, tmp_path):
    import pyarrow.parquet as pq

    system, uri = s3

    def put(name, *lines):
        with system.open_output_stream(
            f"corpus/in/{name}"
        ) as stream:  # it compresses by the suffix
            stream.write("\n".join(lines).encode())

    def run(*more):
        return cli("bulk", uri("in"), "-o", uri("out"), "--model", sample_model, *more)

    put("a.jsonl.gz", json.dumps({"text": RIVER}))
    put("deep/b.jsonl", json.dumps({"text": "a bank"}), "{")
    first = run()
    assert first.code == 3 and "Tagged 2" in first.err and "s3://corpus/out" in first.err
    assert "secret" not in first.err and not list(tmp_path.glob("s3*"))
    assert (
        json.loads(system.open_input_file("corpus/out/a.jsonl").read())["spans"][0]["label"]
        == "river"
    )
    assert "skipped 2" in run().err
    put("deep/b.jsonl", json.dumps({"text": "a bank"}))
    mended = run()
    assert mended.code == 0 and "Tagged 1 file(s) and skipped 1" in mended.err
    put("deep/b.jsonl", json.dumps({"text": "a river bank"}))
    system.copy_file("corpus/out/a.jsonl", "corpus/out/deep/b.jsonl")
    assert "--overwrite" in run().err
    assert run("--format", "parquet").code == 0
    assert pq.read_table("corpus/out/a.parquet", filesystem=system)["text"].to_pylist() == [RIVER]
    assert cli("bulk", uri("out/a.parquet"), "-o", "local", "--model", sample_model).code == 0


@pytest.mark.parametrize(
    "line",
    [
        "tag in.txt -o s3://bucket/x.jsonl",
        "train gs://a/b.csv -o m",
        "evaluate a.csv --report s3://b/r.html",
    ],
)
def test_other_commands_refuse_a_uri(cli, tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    done = cli(*line.split())
    assert done.code == 1 and "is a URI" in done.err and not list(tmp_path.iterdir())
