"""Naming the likely encoding of text that is not Unicode. A guess is only ever advice: no row rests on it."""

import codecs
import re

from hayrick.phrases import cut_short

# Each in order of how often it is met, which settles a tie.
_LATIN = ("cp1252", "cp1250", "cp1254", "cp1257", "mac_roman")
_OTHERS = (
    *("cp1251", "koi8_r", "cp866", "gb18030", "big5", "cp932", "euc_jp", "cp949"),
    *("cp1253", "cp1255", "cp1256", "cp874"),
)
_SAMPLE_BYTES = 2**15
_SHOWN_CHARACTERS = 40
_TIE = 0.02
_LATIN_TIE = 0.1  # These share most of their letters, so they are hard to tell apart.


def encoding_advice(content: bytes) -> str:
    """What to write in the recipe, with a few words as they would then be read."""
    sample = _sample(content)
    latin = _is_latin(sample)
    encoding = (
        _likely_encoding(sample, _LATIN, _LATIN_TIE) if latin else _likely_encoding(sample, _OTHERS, _TIE)
    )
    if latin:
        encoding = encoding or _LATIN[0]
    if not encoding:
        return "Save it as UTF-8, or name its `encoding` in the recipe's `haystack`."
    advice = (
        f'As {encoding} it reads "{_shown(sample, encoding)}". If that is right, '
        f"say `encoding: {encoding}` in the recipe's `haystack`."
    )
    if latin:
        advice += " If not, try cp1250 (Central European), cp1254 (Turkish), cp1257 (Baltic) or mac_roman."
    return advice


def doubt_about(content: bytes, named: str) -> str | None:
    """Advice, if a named encoding for Latin letters turns another script into nonsense."""
    sample = _sample(content)
    if codecs.lookup(named).name in (*_LATIN, "iso8859-1", "iso8859-15") and not _is_latin(sample):
        return f'as {named} it reads "{_shown(sample, named)}". {encoding_advice(content)}'
    return None


def _sample(content: bytes) -> bytes:
    """Whole lines if it can be, from the first that is not ASCII."""
    first = re.search(rb"[\x80-\xff]", content)
    position = first.start() if first else 0
    start = max(content.rfind(b"\n", 0, position) + 1, position - _SHOWN_CHARACTERS // 2)
    sample = content[start : start + _SAMPLE_BYTES]
    return sample.rpartition(b"\n")[0] or sample


def _is_latin(sample: bytes) -> bool:
    """Accents stand among ASCII letters, and the letters of other scripts stand in runs."""
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", sample)]
    return sum(run for run in runs if run > 2) <= sum(runs) / 3


def _likely_encoding(sample: bytes, candidates: tuple[str, ...], tie: float) -> str | None:
    from charset_normalizer import from_bytes

    scores = {}
    for encoding in candidates:
        # The sample may end inside a character.
        for piece in (sample, sample[:-1]):
            if match := from_bytes(piece, cp_isolation=[encoding], enable_fallback=False).best():
                scores[encoding] = match.coherence - match.chaos
                break
    return next((encoding for encoding, score in scores.items() if score >= max(scores.values()) - tie), None)


def _shown(sample: bytes, encoding: str) -> str:
    return cut_short(" ".join(sample[:400].decode(encoding, errors="replace").split()), _SHOWN_CHARACTERS)
