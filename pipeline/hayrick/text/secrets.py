"""Stopping a build whose rows would quote a key, a token or a password. Nothing found is shown or sent."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from hayrick.errors import HayrickError, RecipeError
from hayrick.text.decoding import read_text

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

# The rules are slow to load. Text is spared that if it has no login in an address, and no long code
# other than a NAME_IN_CAPITALS.
_KEY_LIKE = re.compile(rb"[0-9A-Z](?![A-Z_]{15})[\w+/-]{15}|://[^\s/]*@")
# The rules expect a space or a quote after a key. In prose, punctuation follows it.
_PUNCTUATION = b".,!?()[]<>*|" + bytes(range(128, 256))
_SPACED = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_OWN_RULES = {
    # Kingfisher knows a private key only when it is whole and bare, and an AWS key only beside its secret.
    "private-key": re.compile(
        rb"-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----"
        rb"(?:(?:\\[nr]|[\s\"'#>*+/,])*[A-Za-z0-9+/]{16}|(?s:.{,200}?)[A-Za-z0-9+/]{60})"
    ),
    "putty-key": re.compile(rb"Private-Lines: \d+\s+[A-Za-z0-9+/]{40}"),
    "aws-access-key": re.compile(rb"AKIA(?![A-Z2-7]{9}EXAMPLE)[A-Z2-7]{16}\b"),
}
# A name such as `db_password`, set to a literal with a letter and a digit. It is for text in lower case.
_PASSWORD = re.compile(
    rb"""
    (?: pass (?:word|wd|phrase) | (?:db|smtp|mail|admin|user) _pass | secret
      | (?:api|access|account|secret|private) [_-]? key
      | (?:api|auth|access|bot) [_-]? token )
    (?: ["']? \]? [ \t]* (?: :[ ]*str[ ]*= | := | => | [=:] ) [ \t]*
        ["'] (?P<quoted> [^\s"'{}<>]{6,200} ) ["']
      | ["']? [ \t]* [=:] [ \t]* (?P<bare> [\w!@#%^&*+/~$-]{6,200} =* ) (?= \.? (?:\s|\Z) )
      | = (?P<in_address> [\w!@#%^*+/~$-]{6,200} =* ) (?= ; | &\w+= )
      | > (?P<in_element> [^\s<>{}]{6,200} ) </ )
    | bearer [ ] (?P<bearer> [\w.+/~-]{20,} )
    | authorization: [ ] basic [ ] (?P<basic> [\w+/]{16,} )
    """,
    re.VERBOSE,
)
_STAND_IN = re.compile(rb"[$%].*|.*(example|dummy|fake|test|your|xxx).*|[a-z_]*(pass(word)?|secret|key)_?\d")
_LONGEST_SEARCHED = 2**28


@dataclass(frozen=True, order=True)
class Secret:
    line: int
    rule: str

    def refusal(self, place: str) -> RecipeError:
        return RecipeError(
            f"{place} holds what looks like a secret ({self.rule}), and the dataset would quote it. "
            "Take it out or, in a folder, name the file in a .gitignore."
        )


def find_secret(text: bytes, passwords: bool = False) -> Secret | None:
    """The first credential.

    `passwords` adds what is one only by its name. That suits a haystack; a needle may well make one up.
    """
    starts = {rule: match.start() for rule, pattern in _OWN_RULES.items() if (match := pattern.search(text))}
    if passwords and (password := next(filter(_is_real, _PASSWORD.finditer(text.lower())), None)):
        starts["password"] = password.start()
    found = [Secret(text.count(b"\n", 0, start) + 1, rule) for rule, start in starts.items()]
    if _KEY_LIKE.search(text):
        found += [
            Secret(finding.location["line"], finding.rule_id.rpartition(".")[2])
            for form in (text, text.translate(_SPACED))
            for finding in _scanner().scan(form)
            if finding.visible and finding.confidence != "low"
        ]
    return min(found, default=None)


def _is_real(password: re.Match[bytes]) -> bool:
    value = next(filter(None, password.groups()))
    return bool(re.search(rb"[a-z]", value) and re.search(rb"\d", value)) and not _STAND_IN.fullmatch(value)


def place_in(path: Path, name: str, encoding: str | None = None, passwords: bool = False) -> str:
    """The name of a file that holds a secret, and its line if the file has lines."""
    with suppress(HayrickError):
        if secret := find_secret(read_text(path, encoding, _LONGEST_SEARCHED).encode(), passwords):
            return f"{name}, line {secret.line},"
    return name


@cache
def _scanner() -> "Scanner":
    from kingfisher_sdk import Scanner

    return Scanner(redact=True)
