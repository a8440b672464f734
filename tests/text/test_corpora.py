"""Corpora as people have them: what is read, skipped and refused, and what a build says of it."""

import bz2
import csv
import gzip
import json
import lzma

import pyarrow as pa
import pytest

from hayrick import HayrickError
from hayrick.dataset.manifest import InputRecord
from hayrick.hub.licenses import check_licenses
from hayrick.text.folders import local_corpus
from hayrick.text.reading import Reading
from support import made_up_prose, make_recipe
from tiny_project import TOKENIZER, build, invoke, jsonl_rows, manifest_of, run, write_recipe

CELLS = ['He said "no", twice; then left.', "One line,\nand another."]
TEXT = 'He said "no", twice; then left.\n\nOne line, and another.'
CODE = "import os\n\ndef main(path):\n    size = os.stat(path)\n    print(size)\n    return size\n"
GUTENBERG = """The Project Gutenberg eBook of A Tale

This ebook is for the use of anyone.
Title: A Tale

*** START OF THE PROJECT GUTENBERG EBOOK A TALE,
IN TWO LINES ***

Produced by a team
of volunteers

{}

End of Project Gutenberg's A Tale

*** END OF THE PROJECT GUTENBERG EBOOK A TALE ***

THE FULL PROJECT GUTENBERG LICENSE
subscribe to our newsletter to hear about new eBooks.
"""


def excerpt(path, **keys):
    return local_corpus(path, Reading(**keys)).read(10**6)


def read(path, **keys):
    return excerpt(path, **keys).text.decode().strip()


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.CSV", ";"), ("a.tsv", "\t")])
def test_a_table_gives_its_column(name, delimiter, encoding, tmp_path):
    with (tmp_path / name).open("w", encoding=encoding, newline="") as file:
        rows = [["My texts"], [], ["id", " Text"], [1, CELLS[0]], [], [2, CELLS[1]]]
        csv.writer(file, delimiter=delimiter).writerows(rows)
    assert read(tmp_path) == TEXT
    with pytest.raises(HayrickError, match="has no column 'body'; it has 'id', 'Text'"):
        read(tmp_path, column="body")


def test_quotation_marks_swallow_no_rows(tmp_path):
    save(tmp_path, {"a.tsv": 'id\ttext\n1\t"Stop, he said.\n2\tShe went on.\n'})
    assert read(tmp_path / "a.tsv") == '"Stop, he said.\n\nShe went on.'
    for rows in ('1,"Stop.\n2,She went on.\n', "1,Stop, he said.\n"):
        save(tmp_path, {"a.csv": f"id,text\n{rows}"})
        with pytest.raises(HayrickError, match="quotation marks"):
            read(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("suffix", "compress"),
    [
        ("gz", gzip.compress),
        ("bz2", bz2.compress),
        ("xz", lzma.compress),
        ("zst", lambda content: pa.compress(content, "zstd", asbytes=True)),
    ],
)
def test_compressed_files_are_read(suffix, compress, tmp_path):
    save(tmp_path, {f"a.txt.{suffix}": compress(b"One."), f"b.jsonl.{suffix}": compress(b'{"text": "Two."}')})
    assert read(tmp_path) == "One."
    assert read(tmp_path, column="text") == "Two."
    with pytest.raises(HayrickError, match="Cannot read"):
        read(save(tmp_path, {f"a.txt.{suffix}": b"These bytes are not compressed."}))


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.html", "<p>Hello.</p>", "HTML"),
        ("a.txt", "\n<!DOCTYPE html>\n<p>Hello.</p>", "HTML"),
        ("a.txt", r"{\rtf1\ansi Hello.}", "RTF"),
        ("a.ipynb", '{"cells": []}', "a Jupyter notebook"),
        ("a.txt", '{"text": "Hello."}\n', "JSON"),
        ("a.pdf", b"%PDF-1.7\n\xe2\xe3", "a PDF"),
        ("a.docx", b"PK\x03\x04\x14\0", "a ZIP file"),
        ("a.txt", "".join(f"train/{number}.txt\n" for number in range(9)), "a list of file names"),
        ("a.txt", "version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_another_kind_is_refused_alone_and_counted_in_a_folder(name, content, kind, tmp_path):
    save(tmp_path, {name: content, "story.txt": "A story."})
    with pytest.raises(HayrickError, match=f"{name} is {kind}"):
        read(tmp_path / name)
    found = excerpt(tmp_path)
    assert found.text == b"\n\nA story."
    assert found.notes[1].startswith("Skipped 1 as") and found.notes[1].endswith(f": {name}.")


def test_every_file_of_a_folder_is_read_or_counted(tmp_path):
    save(tmp_path, {"elsewhere/d.txt": "D.", "text/a.txt": "A.", "text/b.markdown": "B.", "text/e.py": CODE})
    root = save(tmp_path / "text", {"c.txt.gz": gzip.compress(b"C."), "LICENSE": "No."})
    for name, target in {"linked": "../elsewhere", "up": "..", "same.txt": "a.txt", "broken": "gone"}.items():
        (root / name).symlink_to(target)
    found = excerpt(root)
    assert found.text.split() == [b"A.", b"B.", b"C."]
    assert found.notes[0] == "Read the haystack text as prose: 3 documents in 3 files, 12 bytes."
    skipped = [note.rpartition(": ")[2] for note in found.notes[1:]]
    assert skipped == ["broken, linked, same.txt and 1 more.", "LICENSE.", "e.py."]
    assert read(root, files="*.markdown") == "B."


@pytest.mark.parametrize("verbatim", [False, True])
def test_the_recipes_own_folder_gives_the_same_rows_after_a_build(verbatim, tmp_path):
    recipe = write_recipe(tmp_path, haystack={"path": ".", "verbatim": verbatim})
    (tmp_path / "prose.txt").write_text(made_up_prose(200).replace(". ", ".\n"))
    run("freeze", recipe, "--out", tmp_path / "dist")
    (tmp_path / "dist/tiny/1.0.0/notes.txt").write_text("Not prose.")
    again = invoke("build", recipe, "--out", tmp_path / "dist")
    assert again.exit_code == 0
    assert "as Hayrick's own output: dist/tiny/1.0.0" in again.output
    assert "have changed" not in again.output


def test_end_of_text_tokens_part_paragraphs(tmp_path):
    save(tmp_path, {"a.txt": "One.\n<|endoftext|>\nTwo.</s>Three."})
    assert read(tmp_path) == "One.\n\nTwo.\n\nThree."
    assert "Dropped 2 end-of-text tokens." in excerpt(tmp_path).notes


def test_no_row_holds_a_special_token_of_its_tokenizer(tmp_path):
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    added = [{"id": 1, "content": "<unk>", "special": True, **flags}]
    save(tmp_path, {"special.json": json.dumps(TOKENIZER | {"added_tokens": added})})
    save(tmp_path, {"wiki.txt": made_up_prose(300).replace("\n\n", " The <unk> fell. ")})
    recipe = write_recipe(tmp_path, tokenizer="special.json", haystack={"path": "wiki.txt"})
    assert "special tokens (<unk>)" in invoke("build", recipe, "--out", tmp_path).output
    assert not any("<unk>" in row["input"] for row in jsonl_rows(tmp_path / "tiny/1.0.0", "city-1k"))


def test_project_gutenbergs_header_and_licence_are_dropped(tmp_path):
    books = GUTENBERG.format("First book.") + GUTENBERG.format("Second book.")
    save(tmp_path, {"a.txt": f"Before.\n\n{books}\nAfter.".replace("\n", "\r\n")})
    assert read(tmp_path) == "Before.\n\nFirst book.\n\nSecond book.\n\nAfter."
    assert "Dropped 2 Project Gutenberg headers." in excerpt(tmp_path).notes
    save(tmp_path, {"a.txt": "I read it on Project Gutenberg."})
    assert read(tmp_path) == "I read it on Project Gutenberg."


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Вечером мы пошли к реке, и старик рассказал нам о том, как жили здесь раньше."),
        ("koi8_r", "Вечером мы пошли к реке, и старик рассказал нам о том, как жили здесь раньше."),
        ("gb18030", "我们在早晨走到河边，老人告诉我们这个地方以前的生活是什么样的。"),
        ("cp932", "わたしたちは朝、川まで歩いて、老人から昔の暮らしについて話を聞きました。"),
        ("cp1252", "Le garçon a déjà bu son café près de la fenêtre, et il était très content."),
    ],
    ids=lambda value: value[:7] if value.isascii() else "",
)
def test_the_likely_encoding_is_named(encoding, text, tmp_path):
    save(tmp_path, {"a.txt": f"{text}\n\n".encode(encoding) * 3})
    with pytest.raises(HayrickError, match=f'"{text[:20]}.*`encoding: {encoding}`'):
        read(tmp_path)
    assert len(excerpt(tmp_path, encoding=encoding).notes) == 1


def test_prose_that_looks_like_code_gets_a_note(tmp_path):
    log = "".join(f"2024-05-0{day} 12:00:01 INFO started\n" for day in range(1, 9))
    save(tmp_path, {"code.txt": CODE, "log.txt": log, "story.txt": made_up_prose(80).replace(". ", ".\n")})
    assert excerpt(tmp_path).notes[-1].startswith("The text of code.txt, log.txt looks like code")


def test_the_card_gives_a_haystacks_credit_and_url(tmp_path):
    source = {"path": "prose.txt", "credit": "Notes from *our* café", "url": "https://example.org/notes"}
    folder = build(tmp_path, haystack=source)
    card = (folder / "DETAILS.md").read_text(encoding="utf-8")
    assert r"Notes from \*our\* café." in card
    assert "example.org/notes" in card
    assert manifest_of(folder)["recipe"]["haystack"] == source | {"license": None, "encoding": None}
    with pytest.raises(HayrickError, match="not a web address"):
        make_recipe({"variant": "arize"}, haystack=source | {"url": "example.org"})


@pytest.mark.parametrize(
    ("license", "fault"),
    [
        *((name, None) for name in ("psf-2.0", "0BSD", "MIT OR Apache-2.0", "OGL-UK-3.0", "lgpl-lr")),
        *((name, "cannot judge") for name in ("openrail++", "bigcode-openrail-m", "llama3.1", "c-uda")),
        *((name, "does not know") for name in ("psf-9", "LicenseRef-mine")),
    ],
)
def test_licence_ids(license, fault):
    records = [InputRecord(role="haystack", name="a.txt", sha256="0" * 64, license=license)]
    if fault:
        with pytest.raises(HayrickError, match=fault):
            check_licenses(records, allow_undeclared=False)
    else:
        assert check_licenses(records, allow_undeclared=False) is None
