"""Every relative link in the manual leads to a file, and every anchor to a heading."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/**/*.md"))]


@cache
def tokens_of(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def relative_links(page):
    for block in tokens_of(page):
        for token in block.children or []:
            address = token.attrGet("href") or token.attrGet("src")
            if address and not urlsplit(address).scheme:
                yield unquote(address)


def anchors(page):
    """The anchors that GitHub gives a page's headings. A repeated one gets a number."""
    seen = Counter()
    for opening, heading in pairwise(tokens_of(page)):
        if opening.type == "heading_open":
            title = "".join(token.content for token in heading.children)
            anchor = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
            yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1


def target_of(link, page):
    path = link.partition("#")[0]
    return (page.parent / path).resolve() if path else page


def broken_links(page):
    for link in relative_links(page):
        target = target_of(link, page)
        anchor = link.partition("#")[2]
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


def test_every_link_leads_somewhere():
    broken = [f"{page.relative_to(ROOT)}: {link}" for page in PAGES for link in broken_links(page)]
    assert not broken, "\n".join(broken)


def test_every_page_is_linked_from_another():
    linked = {ROOT / "README.md"}
    for page in PAGES:
        linked |= {target_of(link, page) for link in relative_links(page)} - {page}
    assert [page for page in PAGES if page not in linked] == []


def test_broken_links_are_found(tmp_path):
    (tmp_path / "other.md").write_text("# `a_b`: one, two\n\n## Twice\n\n## Twice\n\n```sh\n# Comment\n```\n")
    (tmp_path / "page.md").write_text(
        "# Top\n\n[a](other.md#a_b-one-two) [b](other.md#twice-1) [c](#top) [d](https://example.org/x)\n"
        "`[e](code.md)` ![f](gone.png) [g](#bottom)\n\n| h |\n|---|\n| [i](other.md#comment) |\n"
    )
    assert list(broken_links(tmp_path / "page.md")) == ["gone.png", "#bottom", "other.md#comment"]
