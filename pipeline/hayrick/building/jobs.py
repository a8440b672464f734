"""The unit of work: one shard of one config, in each format."""

import sys
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from hayrick.building.receipts import Receipt
from hayrick.dataset.answers import answer_line
from hayrick.dataset.formats import FORMATS, Row
from hayrick.dataset.json_reader import check_readable
from hayrick.dataset.manifest import FileRecord, shard_path
from hayrick.dataset.shards import open_writer
from hayrick.engine.fingerprints import all_fingerprints
from hayrick.engine.fitting import Fitter
from hayrick.engine.rows import make_row
from hayrick.engine.spec import RowSpec
from hayrick.engine.split_rows import Drawing, make_split_row
from hayrick.engine.stats import RowStats
from hayrick.files import hash_file, hash_text, hash_value, own_source_hash
from hayrick.recipe import Task
from hayrick.recipe.splits import TEST
from hayrick.text.index import open_index
from hayrick.variants import LeftOut

_SHARD_BYTES = 80 * 2**20
_LIST_BYTES_PER_TOKEN = 5  # A list cannot be measured before it is made; few take as many.
_FEWEST_ROW_TOKENS = 1024
_LONGEST_SPOT_CHECK = 2**14


@dataclass(frozen=True)
class Job:
    spec: RowSpec
    formats: tuple[str, ...]
    number: int
    indexes: range
    fingerprinted: bool = False
    drawing: Drawing | None = None
    """Set outside the test split."""

    @property
    def tokens(self) -> int:
        return len(self.indexes) * max(self.spec.config.mean_length, _FEWEST_ROW_TOKENS)

    @property
    def variant_module(self) -> str:
        return type(self.spec.config.task.variant).__module__

    @cached_property
    def key(self) -> str:
        """A hash of all that the shard's bytes depend on."""
        spec = self.spec
        return hash_value(
            [
                [source_hash(self.variant_module), spec.dataset, spec.config.name],
                [spec.seed, spec.joiner, spec.repeat, spec.recount],
                [source.sha256 for source in spec.sources],
                spec.index and [spec.index.text_sha256, spec.index.sentences_sha256],
                {parameter: hash_text(text) for parameter, text in spec.files.items()},
                [[member.name, _row_settings(member, spec.config.length)] for member in spec.pairing],
                [spec.row_format, self.formats, self.number, self.indexes.start, self.indexes.stop],
                [
                    self.fingerprinted,
                    self.drawing and [self.drawing.key, spec.config.shortest, spec.config.length],
                ],
            ]
        )

    def row(self, index: int, fitter: Fitter) -> Row:
        recount = index == 0 and self.spec.config.length <= _LONGEST_SPOT_CHECK
        if self.drawing:
            return make_split_row(self.spec, self.drawing, index, recount)
        return make_row(self.spec, index, recount, fitter)


def _row_settings(task: Task, length: int) -> dict[str, object]:
    """What a task says that reaches the rows of one length."""
    return task.resolved() | {"lengths": length in task.lengths, "samples": None}


def jobs_for(
    spec: RowSpec, formats: tuple[str, ...], fingerprinted: bool = False, drawing: Drawing | None = None
) -> Iterator[Job]:
    rate = open_index(spec.index).bytes_per_token(spec.sources[0]) if spec.index else _LIST_BYTES_PER_TOKEN
    rows = max(1, int(_SHARD_BYTES / rate) // max(spec.config.mean_length, _FEWEST_ROW_TOKENS))
    indexes = range(spec.samples)
    for number, start in enumerate(indexes[::rows]):
        yield Job(spec, formats, number, indexes[start : start + rows], fingerprinted, drawing)


def write_shard(job: Job, scratch: Path) -> Path:
    """Write the shard under a name of this attempt's own. Returns its receipt, which the files lie beside.

    Only the build that holds the lock moves them into place, so a repeated or stray job harms nothing.
    """
    config = job.spec.config
    temporary = scratch / f"{uuid.uuid4().hex}.receipt"
    paths = {
        shard_path(config.name, job.number, kind): temporary.with_suffix(f".{kind}") for kind in job.formats
    }
    row_format = FORMATS[job.spec.row_format]
    hashes = []
    answers = []
    fingerprints: set[str] = set()
    stats = RowStats()
    fitter = Fitter(job.spec)
    with ExitStack() as stack:
        writers = [stack.enter_context(closing(open_writer(path, row_format))) for path in paths.values()]
        for index in job.indexes:
            try:
                row = job.row(index, fitter)
            except LeftOut as reason:
                stats.left_out[str(reason)] += 1
                continue
            if "parquet" not in job.formats:
                check_readable(row)
            for writer in writers:
                writer.write(row)
            hashes.append(row["row_hash"])
            stats.add(row, config.task)
            if config.split == TEST:
                answers.append(answer_line(row, row_format))
            if job.fingerprinted:
                fingerprints |= all_fingerprints(row)
    receipt = Receipt(
        files=[
            FileRecord(path=path, sha256=writer.sha256(), bytes=paths[path].stat().st_size, rows=len(hashes))
            for path, writer in zip(paths, writers, strict=True)
            if hashes
        ],
        row_hashes=hashes,
        stats=stats,
        fingerprints=sorted(fingerprints),
    )
    receipt.write(temporary, job.key, b"".join(answers))
    return temporary


@cache
def source_hash(variant_module: str) -> str:
    """A hash of Hayrick's source and the variant's, so that no shard is reused across a change of either."""
    module_file = getattr(sys.modules.get(variant_module), "__file__", None)
    return hash_value([own_source_hash(), module_file and hash_file(Path(module_file))])
