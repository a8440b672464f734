"""Putting a report into a folder that may hold files of the user's."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from hayrick.errors import HayrickError
from hayrick.files import hash_file, write_whole

RECORD = ".hayrick-report.json"


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """A folder whose files move into `out` at the end. They replace only what a report wrote."""
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out, prefix=".report-") as folder:
        stage = Path(folder)
        yield stage
        new = {path.name: hash_file(path) for path in sorted(stage.iterdir())}
        known = _read_record(out)
        old = {name: hash_file(out / name) for name in new if (out / name).is_file()}
        for name in new:
            if (out / name).exists() and old.get(name) not in (new[name], *known.get(name, ())):
                raise HayrickError(
                    f"{out / name} is in the way: no report wrote it, or it was edited since. "
                    "Move it, or choose another --out."
                )
        # Both hashes are recorded first, so that a run killed among the moves can be repeated.
        known |= {name: sorted({new[name], old.get(name, new[name])}) for name in new}
        write_whole(out / RECORD, json.dumps(known, indent=1))
        for name in new:
            (stage / name).replace(out / name)


def _read_record(out: Path) -> dict[str, list[str]]:
    with suppress(FileNotFoundError, ValueError, AttributeError, TypeError):
        return {name: list(hashes) for name, hashes in json.loads((out / RECORD).read_bytes()).items()}
    return {}
