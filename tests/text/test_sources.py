"""Text files, JSONL and Parquet, as people save them."""

import gzip
import json
import textwrap
import unicodedata

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hayrick import HayrickError
from hayrick.text.folders import local_corpus
from hayrick.text.reading import Reading
from support import made_up_prose, make_recipe
from tiny_project import build, manifest_of, run

DOCUMENTS = [made_up_prose(40, words) for words in ("café naïve well-known señor", "ёлка йод über река")]
CLEAN = "".join(f"\n\n{document}" for document in DOCUMENTS)


@pytest.fixture
def read():
    def read(path, window=10**6, **keys):
        return local_corpus(path, Reading(**keys)).read(window).text.decode()

    return read


def untidy(text):
    wrapped = "\n\n".join(textwrap.fill(paragraph, 30) for paragraph in text.split("\n\n"))
    return "\ufeff" + unicodedata.normalize("NFD", wrapped).replace("\n", "\r\n")


def save(path, documents, encoding="utf-8", column="text"):
    if path.suffix == ".parquet":
        cells = documents if encoding == "utf-8" else [document.encode(encoding) for document in documents]
        pq.write_table(pa.table({"id": range(len(cells)), column: cells}), path)
        return path
    if path.suffix == ".txt":
        text = "\r\n\r\n".join(documents)
    else:
        text = "".join(json.dumps({"id": 1, column: d}, ensure_ascii=False) + "\r\n" for d in documents)
    path.write_bytes(gzip.compress(text.encode(encoding)) if path.suffix == ".gz" else text.encode(encoding))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.jsonl.gz", "a.parquet"])
def test_untidy_text_reads_as_the_clean_text(name, encoding, tmp_path, read):
    assert read(save(tmp_path / name, [untidy(document) for document in DOCUMENTS], encoding)) == CLEAN


def test_a_table_gives_the_rows_of_the_text_and_is_found_again_by_its_hash(tmp_path):
    plain = build(tmp_path, haystack={"path": save(tmp_path / "a.txt", DOCUMENTS).name})
    digest = manifest_of(plain)["digest"]
    table = save(tmp_path / "a.parquet", [untidy(document) for document in DOCUMENTS], column="body")
    folder = build(tmp_path, haystack={"path": table.name, "column": "body"})
    assert manifest_of(folder)["digest"] == digest
    table.rename(tmp_path / "renamed.parquet")
    run("build", folder / "recipe.yaml", "--inputs", tmp_path, "--out", tmp_path / "again")
    assert manifest_of(tmp_path / "again/tiny/1.0.0")["digest"] == digest


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.parquet"])
def test_another_encoding_is_named_or_refused(name, tmp_path, read):
    path = save(tmp_path / name, ["A café."], "cp1252")
    with pytest.raises(HayrickError, match=f"{name} is not UTF-8 text.*encoding: cp1252"):
        read(path)
    assert read(path, encoding="cp1252") == "\n\nA café."


def test_a_named_encoding_does_not_garble_the_unicode_files_beside_it(tmp_path, read):
    for encoding in ("cp1252", "utf-8", "utf-16"):
        save(tmp_path / f"{encoding}.txt", ["A café."], encoding)
    assert read(tmp_path, encoding="cp1252") == "\n\nA café." * 3


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_columns(name, tmp_path, read):
    path = save(tmp_path / name, ["One.", None, "", "Two."], column="body")
    assert read(path, column="body") == "\n\nOne.\n\nTwo."
    with pytest.raises(HayrickError, match=f"{name} has no column 'text'; it has 'id', 'body'"):
        read(path)
    with pytest.raises(HayrickError, match="holds int, not text"):
        read(path, column="id")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b'{"text": "a"}\n\n{"text": ', r"a\.jsonl, line 3: this is not JSON"),
        ("a.json", b'["a"]', "not a JSON object"),
        ("a.jsonl", rb'{"text": "\ud83d"}', "half of a character"),
        ("a.jsonl.gz", gzip.compress(b"{}")[:12], r"Cannot read .*a\.jsonl\.gz"),
        ("a.parquet", b"PAR1 words", r"a\.parquet is a damaged Parquet file"),
        ("a.txt", b"words", "has no `column`"),
    ],
    ids=["cut line", "array", "surrogate", "cut gzip", "not parquet", "not a table"],
)
def test_a_bad_table_is_named(name, content, message, tmp_path, read):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(HayrickError, match=message):
        read(tmp_path / name, column="text")


def test_a_folder_gives_its_text_files_or_its_tables(tmp_path, read):
    for name in ("b.jsonl", "a.jsonl", "README.txt"):
        save(tmp_path / name, [name])
    assert read(tmp_path).split() == ["a.jsonl", "b.jsonl"]
    save(tmp_path / "story.txt", ["story"])
    assert read(tmp_path).split() == ["story"]
    assert read(tmp_path, column="text").split() == ["a.jsonl", "b.jsonl"]


@pytest.mark.parametrize(
    "name",
    [
        *("README.md", "readme_zh.txt", "LICENSE", "Licence.TXT"),
        *("LICENSE-APACHE-2.0.txt", "NOTICE", "CHANGELOG.md"),
    ],
)
def test_paperwork_is_read_only_if_there_is_nothing_else(name, tmp_path, read):
    (tmp_path / name).write_text("paperwork")
    assert read(tmp_path).split() == ["paperwork"]
    (tmp_path / "story.txt").write_text("story")
    assert read(tmp_path).split() == ["story"]
    assert read(tmp_path / name).split() == ["paperwork"]


@pytest.mark.parametrize(
    "name", ["Licence to Kill.txt", "LICENSE-TO-WED.txt", "notice-1.txt", "notice.txt", "Copying.md"]
)
def test_prose_with_a_name_like_paperwork_is_read(name, tmp_path, read):
    (tmp_path / name).write_text("prose")
    (tmp_path / "story.txt").write_text("story")
    assert read(tmp_path).split() == ["prose", "story"]


def test_reading_stops_at_the_window(tmp_path, read):
    (tmp_path / "a.jsonl").write_text('{"text": "Enough words for the window."}\nbroken')
    (tmp_path / "b.jsonl").write_text("broken")
    assert read(tmp_path, window=14) == "\n\nEnough words"


@pytest.mark.parametrize(
    ("haystack", "message"),
    [
        ({"path": "a", "hub": "org/a"}, "not both"),
        ({"path": "a", "split": "test"}, "`split` goes with `hub`"),
        ({"hub": "org/a@v1"}, "write ORG/NAME"),
        ({"hub": "org/a", "files": "*", "split": "test"}, "leave out"),
        ({"column": "text"}, "give the `path`"),
    ],
)
def test_keys_that_do_not_go_together(haystack, message):
    with pytest.raises(HayrickError, match=message):
        make_recipe({"variant": "arize"}, haystack=haystack)


@pytest.mark.parametrize(
    "content",
    [
        "[2024] export\nid,text\n1,Hello.\n",
        "{draft} posts\nid,text\n1,Hello.\n",
        "id,id,text\n1,2,Hello.\n",
        '{"id": {"7": 1}, "text": {"7": "Hello."}}',
    ],
    ids=["tagged title", "title in braces", "another column twice", "by columns"],
)
def test_an_awkward_table_gives_its_text(content, tmp_path, read):
    (tmp_path / "a.csv").write_text(content)
    assert read(tmp_path / "a.csv") == "\n\nHello."
