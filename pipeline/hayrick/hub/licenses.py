"""Whether the text that a dataset's rows quote may be passed on."""

import re
from collections.abc import Sequence

from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

from hayrick.dataset.manifest import InputRecord
from hayrick.errors import HayrickError

# Nothing of these is in the rows: they only measure and cut the text.
NOT_IN_ROWS = ("tokenizer", "sentences")
# A row is an adaptation of its haystack, which "no derivatives" forbids.
_CLOSED = re.compile(
    r"rights-reserved|proprietary|confidential|copyrighted|^copyright$|unlicensed|internal|private|closed"
    r"|restricted|(no|non|not)-?(for-)?(re)?distribut|no-?deriv|(^|-)nd(-|$)"
)
_OPEN = re.compile(
    r"(public-domain|cc0|cc-by(-nc)?(-sa)?|mit|apache|bsd(-[0-4]-clause(-clear)?)?|isc|unlicense|zlib|wtfpl"
    r"|pddl|odc-by|odbl|cdla-(permissive|sharing)|[al]?gpl|gfdl|mpl|epl|eupl|afl|artistic|bsl|ecl|etalab|lgpl-lr)"
    r"(-[0-9.]+)?(-only|-or-later)?"
)
# The Hub's ids for licences that limit what the text may be used for, or that name only a family.
_CONDITIONAL = re.compile(
    r"c-uda(-1.0)?|cc|gemma|llama[0-9.]+|deepfloyd-if-license|[a-z-]*rail(\+\+|-m|-1\.0)?"
)
_FLAG = "if you have the right to pass the text on, say --allow-undeclared-license."


def check_licenses(inputs: Sequence[InputRecord], allow_undeclared: bool) -> None:
    """Refuse text under a closed licence, and, unless it is allowed, text under an unclear one."""
    doubts = []
    for record in inputs:
        name = re.sub(r"[\s_]+", "-", (record.license or "").strip().lower())
        if record.role in NOT_IN_ROWS or _OPEN.fullmatch(name):
            continue
        source = f"The {record.role} {record.name}"
        if _CLOSED.search(name):
            raise HayrickError(
                f"{source} has the licence {record.license!r}, which does not let its text be passed on in "
                "rows. Build from another source."
            )
        if not name:
            doubts.append(f"{source} has no declared licence. Give its `license` in the recipe, or, {_FLAG}")
        elif _CONDITIONAL.fullmatch(name):
            doubts.append(
                f"{source} has the licence {record.license!r}, whose terms Hayrick cannot judge. "
                f"Read them and, {_FLAG}"
            )
        elif not _is_spdx(str(record.license)):
            doubts.append(
                f"{source} has the licence {record.license!r}, which Hayrick does not know. "
                f"Write its SPDX id (such as cc-by-4.0), or, {_FLAG}"
            )
    if doubts and not allow_undeclared:
        raise HayrickError(" ".join(doubts))


def _is_spdx(typed: str) -> bool:
    """Whether it is an id on the SPDX list, or an expression such as `MIT OR Apache-2.0`."""
    try:
        return "LicenseRef-" not in canonicalize_license_expression(typed)
    except InvalidLicenseExpression:
        return False
