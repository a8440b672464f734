"""Licence ids as the Hub and SPDX spell them, and the credit owed for built-in sources."""

import re

from hayrick.dataset.manifest import InputRecord
from hayrick.recipe import Haystack, Recipe
from hayrick.text.hub_parameters import hub_file
from hayrick.variants import Credit

_SPDX_IDS = """
    AFL-3.0 AGPL-3.0 Apache-2.0 Artistic-2.0 BSD-2-Clause BSD-3-Clause BSD-3-Clause-Clear BSL-1.0 C-UDA-1.0
    CC-BY-2.0 CC-BY-2.5 CC-BY-3.0 CC-BY-4.0 CC-BY-NC-2.0 CC-BY-NC-3.0 CC-BY-NC-4.0 CC-BY-NC-ND-3.0
    CC-BY-NC-ND-4.0 CC-BY-NC-SA-2.0 CC-BY-NC-SA-3.0 CC-BY-NC-SA-4.0 CC-BY-ND-4.0 CC-BY-SA-3.0 CC-BY-SA-4.0
    CC0-1.0 CDLA-Permissive-1.0 CDLA-Sharing-1.0 ECL-2.0 EPL-1.0 EPL-2.0 EUPL-1.1 GPL-2.0 GPL-3.0 ISC
    LGPL-2.1 LGPL-3.0 MIT MPL-2.0 MS-PL NCSA ODbL-1.0 ODC-By-1.0 OSL-3.0 PDDL-1.0 Unlicense WTFPL Zlib
"""
_RENAMED = {"c-uda-1.0": "c-uda", "odbl-1.0": "odbl", "odc-by-1.0": "odc-by", "pddl-1.0": "pddl"}
_SPDX = {_RENAMED.get(name.lower(), name.lower()): name for name in _SPDX_IDS.split()}
HUB_LICENSES = {*_SPDX, "bsd", "cc", "cdla-permissive-2.0", "gfdl", "gpl", "lgpl", "openrail"}
HUB_LICENSES |= {"etalab-2.0", "lgpl-lr", "lppl-1.3c", "ofl-1.1", "postgresql", "other", "unknown"}

_SOTU_SOURCE = (
    "The State of the Union messages before 1933, as transcribed by Gerhard Peters and John T. Woolley, "
    "The American Presidency Project, University of California, Santa Barbara "
    "(https://www.presidency.ucsb.edu/), who ask to be cited. Read from the Python package sotu."
)
_MET_IN_TRAINING = "Models have probably met it in training, which may make a needle stand out."
_BUILT_IN = {
    "sotu_screened": Credit(
        "public-domain",
        f"{_SOTU_SOURCE} Hayrick leaves out about a quarter of the paragraphs.",
        caveat="The prose is political speech from before 1933. A model-written rule leaves out paragraphs "
        "with slurs, dated racial terms or words for sexual violence, those about race or slavery, those "
        "that rank or demean a people, web debris and repeats. The rule goes by words, so views of that time "
        "remain, and the text has gaps: it is no historical record. "
        f"{_MET_IN_TRAINING}",
    ),
    "wonderwords": Credit(
        "mit", "Model-chosen word lists, taken in part from the Python package wonderwords."
    ),
}


def license_name(typed: str) -> str:
    """In the letters that the Hub allows."""
    name = "-".join(re.findall(r"[a-z0-9.]+", typed.lower())) or "custom"
    return _RENAMED.get(name, name)


def hub_license(typed: str | None) -> str:
    if typed is None:
        return "unknown"
    # Or "MIT, только для исследований" would pass for MIT.
    return license_name(typed) if typed.isascii() and license_name(typed) in HUB_LICENSES else "other"


def license_text(typed: str | None) -> str:
    """As a card shows it."""
    if typed is None:
        return "not declared"
    return typed if hub_license(typed) == "other" else hub_license(typed)


def spdx_license(typed: str | None) -> str | None:
    return _SPDX.get(hub_license(typed))


def credits_for(record: InputRecord, recipe: Recipe) -> list[Credit]:
    if record.role == "file":
        variants = [task.variant for task in recipe.tasks.values()]
        owed = (v.file_credit for v in variants if record.name in [getattr(v, k) for k in v.file_parameters])
        credits = [credit for credit in dict.fromkeys(owed) if credit]
        if not record.local and (remote := hub_file(record.name)):
            text = f"A file of the Hugging Face dataset {remote.repo} ({remote.url})."
            credits.append(Credit(record.license or "unknown", text))
        return credits
    if record.role == "haystack" and not recipe.haystack.built_in:
        return _haystack_credits(recipe.haystack)
    built_in = record.role in ("haystack", "words") and not record.local and record.name in _BUILT_IN
    return [_BUILT_IN[record.name]] if built_in else []


def _haystack_credits(haystack: Haystack) -> list[Credit]:
    """What the recipe says of its own text, and then where on the Hub it is."""
    license = haystack.license or "unknown"
    credits = []
    if haystack.credit:
        credits.append(Credit(license, f"{haystack.credit.strip().removesuffix('.')}."))
    if haystack.url:
        credits.append(Credit(license, f"Taken from its source ({haystack.url})."))
    if haystack.hub:
        credits.append(_hub_credit(haystack))
    if haystack.verbatim:
        caveat = (
            "The haystack is kept line by line, and needles stand on lines of their own. No line is cut, so "
            "a row may fall short of its window by its longest line more, and a needle may miss its depth by "
            "half of that line."
        )
        credits.append(Credit(license, "Line breaks and indentation are kept.", caveat))
    return credits


def _hub_credit(haystack: Haystack) -> Credit:
    parts = haystack.model_dump(include={"config", "split", "files", "column"}, exclude_none=True)
    which = "".join(f", {key} {value}" for key, value in parts.items())
    respaced = "" if haystack.verbatim else ", respaced"
    return Credit(
        haystack.license or "unknown",
        f"Text from the start of the Hugging Face dataset {haystack.hub}{which} "
        f"(https://huggingface.co/datasets/{haystack.hub}/tree/{haystack.revision}){respaced}.",
    )
