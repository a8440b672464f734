"""Change one column, shard, manifest field or header entry, and each reader refuses or is unmoved."""

import copy
import json
import os
import shutil
from functools import partial

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hayrick
from hayrick.cards.header import read_header
from hayrick.dataset import Dataset, checking
from hayrick.dataset.formats import FORMAT_2
from hayrick.files import hash_file
from hayrick.harnesses.pin import Pin
from hayrick.recipe import dump_recipe
from hayrick.text import cache
from mock_model import MockModel
from tiny_project import build, invoke, jsonl_rows, manifest_of

CONFIG = "city-512"
SHARD = f"data/{CONFIG}/test-00000.parquet"
REFUSED = "refused"


class Bench:
    """A dataset, replies to it, and every way of reading it."""

    def __init__(self, home, model):
        self.home = home
        self.model = model
        self.sound = build(home, lengths=[512], system="Read with care.")
        self.folder = home / "copy"
        self.replies = home / "replies.jsonl"
        rows = jsonl_rows(self.sound, CONFIG) + jsonl_rows(self.sound, "lines-512")
        replies = [{"id": row["id"], "response": row["answer"]} for row in rows]
        replies[0]["response"] = "No idea."
        self.replies.write_text("".join(f"{json.dumps(reply)}\n" for reply in replies))
        self.reset()
        self.pin = Pin.of(Dataset.open(self.folder))
        self.results = {reader: self.read(reader) for reader in READERS}
        assert REFUSED not in self.results.values()

    def reset(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(self.sound, self.folder)

    def read(self, reader):
        shutil.rmtree(self.home / "out", ignore_errors=True)
        (self.home / "out").mkdir()
        try:
            return getattr(self, reader)()
        except hayrick.HayrickError:
            return REFUSED

    def moved(self, readers):
        """The readers that give another result than they gave for the sound dataset."""
        return [reader for reader in readers if self.read(reader) not in (REFUSED, self.results[reader])]

    def command(self, *words):
        result = invoke(*words)
        if result.exit_code:
            raise hayrick.HayrickError(result.stderr)
        return result.stdout

    def load(self):
        return hayrick.load(self.folder, CONFIG).to_list()

    def exported_task(self):
        return self.pin.load(CONFIG).to_list()

    def score(self):
        return self.command("score", self.folder, self.replies, "--json")

    def fit(self):
        return self.command("fit", self.folder, "--tokenizer", self.home / "words.json", "--json")

    def diff(self):
        found = json.loads(self.command("diff", self.sound, self.folder, "--json"))
        return found["same_content"], found["configs"]

    def cite(self):
        return self.command("cite", self.folder).replace(" (not frozen)", "")

    def run(self):
        self.model.requests.clear()
        server = ["--base-url", self.model.url, "--model", "m", "--concurrency", 1, "--no-stream"]
        invoked = invoke("run", self.folder, *server, "--limit", 1, "--out", self.home / "out/run.jsonl")
        sent = [request.body for request in self.model.requests]
        return REFUSED if invoked.exit_code and not sent else sent

    def report(self):
        self.command("report", self.folder, self.replies, "--out", self.home / "out")
        return {path.name: path.read_bytes() for path in (self.home / "out").rglob("*.csv")}

    def load_dataset_if_sound(self):
        self.command("verify", self.folder, "--recount", "none")
        load = partial(datasets.load_dataset, str(self.folder), cache_dir=str(self.home / "out"))
        return [{split: rows.to_list() for split, rows in load(name).items()} for name in (None, "lines-512")]


ROW_READERS = ("load", "exported_task", "score", "fit", "diff", "run", "report")
READERS = (*ROW_READERS, "cite", "load_dataset_if_sound")


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    with MockModel(lambda request: "42") as model:
        yield Bench(tmp_path_factory.mktemp("bench"), model)


def places(value, path=()):
    """The path to each plain value, and to each empty list or mapping."""
    if not isinstance(value, dict | list) or not value:
        return [path]
    keys = value if isinstance(value, dict) else range(len(value))
    return [place for key in keys for place in places(value[key], (*path, key))]


def other_values(value):
    """Values that could pass for the true one."""
    match value:
        case bool():
            return [not value]
        case int() | float():
            return [value + 1, value * 2 + 2]
        case str():
            swapped = value.replace("city", "lines").replace("test", "train").replace("en", "zh")
            return sorted({swapped, value[:-1] + "0", value[:-1] + "1"} - {value})
        case list():
            return [["x"]]
    return ["x"]


def value_at(record, place):
    for key in place:
        record = record[key]
    return record


def with_value(record, place, value):
    record = copy.deepcopy(record)
    value_at(record, place[:-1])[place[-1]] = value
    return record


def one_change(data, record):
    place = data.draw(st.sampled_from(places(record)))
    return with_value(record, place, data.draw(st.sampled_from(other_values(value_at(record, place)))))


def write_shard(folder, table):
    """Replace the shard, and mend its size and hash in the manifest."""
    pq.write_table(table, folder / SHARD)
    manifest = manifest_of(folder)
    file = manifest["configs"][CONFIG]["files"][0]
    file |= {"sha256": hash_file(folder / SHARD), "bytes": (folder / SHARD).stat().st_size}
    (folder / "manifest.json").write_text(json.dumps(manifest))


def write_header(folder, header):
    _, body = read_header((folder / "README.md").read_bytes().decode())
    (folder / "README.md").write_bytes(f"---\n{dump_recipe(header)}---\n{body}".encode())


@pytest.mark.parametrize("column", FORMAT_2.types)
@settings(max_examples=2)
@given(data=st.data())
def test_a_changed_column_is_refused(bench, column, data):
    bench.reset()
    rows = jsonl_rows(bench.sound, CONFIG)
    row = data.draw(st.sampled_from(rows[::-1]))
    row |= one_change(data, {column: row[column]})
    if column != "row_hash" and data.draw(st.booleans()):
        row["row_hash"] = FORMAT_2.row_hash(row)
    write_shard(bench.folder, pa.Table.from_pylist(rows, FORMAT_2.schema))
    assert {bench.read(reader) for reader in ROW_READERS} == {REFUSED}


SHARD_CHANGES = {
    "shorter": lambda table: table.slice(0, 2),
    "longer": lambda table: pa.concat_tables([table, table.slice(0, 1)]),
    "reordered": lambda table: table.take([0, 2, 1]),
    "column added": lambda table: table.append_column("hint", table["answer"]),
    "column doubled": lambda table: table.add_column(0, "answer", table["question"]),
    "column dropped": lambda table: table.drop_columns("canary"),
}


@pytest.mark.parametrize("change", SHARD_CHANGES)
def test_a_changed_shard_is_refused(bench, change):
    bench.reset()
    write_shard(bench.folder, SHARD_CHANGES[change](pq.read_table(bench.sound / SHARD)))
    assert {bench.read(reader) for reader in ROW_READERS} == {REFUSED}


def test_the_same_rows_in_other_bytes_are_read_as_before(bench):
    bench.reset()
    write_shard(bench.folder, pq.read_table(bench.sound / SHARD))
    for reader in ("load", "score", "diff"):
        assert bench.read(reader) == bench.results[reader]


@settings(max_examples=25)
@given(data=st.data())
def test_a_changed_manifest_field_moves_no_reader(bench, data):
    bench.reset()
    (bench.folder / "manifest.json").write_text(json.dumps(one_change(data, manifest_of(bench.sound))))
    # A report takes a second to draw, and rests on what `score` gives.
    assert bench.moved(["load", "exported_task", "score", "fit", "diff", "run", "cite"]) == []


@settings(max_examples=15)
@given(data=st.data())
def test_a_changed_header_entry_moves_no_reader(bench, data):
    bench.reset()
    header, _ = read_header((bench.sound / "README.md").read_bytes().decode())
    write_header(
        bench.folder, header | one_change(data, {key: header[key] for key in ("license", "configs")})
    )
    assert bench.moved(["load", "score", "load_dataset_if_sound"]) == []


def test_a_check_is_remembered_until_the_file_changes(bench, tmp_path, monkeypatch):
    monkeypatch.setenv("HAYRICK_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "_CLOCK_TICK_NS", 0)
    bench.reset()
    dataset = Dataset.open(bench.folder)
    first = next(dataset.columns(CONFIG, ["id"]))
    cache._hash_at.cache_clear()  # As in a new process.
    with monkeypatch.context() as unread:
        unread.delattr(cache, "hash_file")
        unread.delattr(checking, "checked_rows")
        assert next(dataset.columns(CONFIG, ["id"])) == first
    # Other bytes of the same size, under the same modification time.
    path = bench.folder / SHARD
    status = path.stat()
    path.write_bytes(path.read_bytes().replace(b"tiny@1.0.0", b"tiny@1.0.1"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    with pytest.raises(hayrick.IntegrityError, match="has been altered"):
        next(dataset.columns(CONFIG, ["id"]))


def test_a_file_that_changes_while_it_is_read_gives_no_altered_row(tmp_path, monkeypatch):
    folder = build(tmp_path, lengths=["1k"], formats=["jsonl"])
    monkeypatch.setattr("hayrick.dataset.shards._GROUP_BYTES", 1)
    rows = Dataset.open(folder).rows("city-1k")
    next(rows)
    path = folder / "jsonl/city-1k/test-00000.jsonl"
    path.write_bytes(path.read_bytes().replace(b"quiet", b"QUIET"))
    with pytest.raises(hayrick.IntegrityError, match="has been altered"):
        next(rows)
