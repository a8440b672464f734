"""Planning the shards of a build, and writing those that are missing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path

from hayrick.building.cluster import Cluster
from hayrick.building.drawings import drawings_for
from hayrick.building.inputs import Inputs
from hayrick.building.jobs import Job, jobs_for, write_shard
from hayrick.building.output import Output
from hayrick.building.plan import estimate, size_text
from hayrick.dataset.manifest import FileRecord
from hayrick.dataset.parting import DRAWING_ORDER, earlier_splits
from hayrick.engine.spec import RowSpec
from hayrick.errors import HayrickError
from hayrick.recipe import Config
from hayrick.recipe.splits import TEST, split_of
from hayrick.workers import Mapper

_MOST_OVERESTIMATE = 1000  # Repetitive rows in Parquet take a tiny part of their estimate.
_LARGEST_BUNDLE = 2**23  # Tokens. An interrupted build loses a second or two of work.
_FEWEST_BUNDLES = 16  # So that every worker has some.

Plan = dict[str, list[Job]]
"""The jobs of each config."""
Progress = Callable[[int, int], None]
"""Is told the tokens done and the tokens in all."""


@dataclass
class Shards:
    """The shards of one build. `make` fills in the plan, and where each job's files were found."""

    inputs: Inputs
    output: Output
    mapper: Mapper
    cluster: Cluster | None
    progress: Progress
    plan: Plan = field(default_factory=dict)
    homes: dict[str, Path | None] = field(default_factory=dict)
    """By a job's key: the folder that held its files before this build, if one did."""

    def make(self, chosen: list[Config]) -> None:
        """See that every shard of the chosen configs, and of those that the folder holds, is written."""
        # Before indexing and before listing the shards, of which a recipe may ask for billions.
        size = sum(estimate(self.inputs.recipe, c, self.inputs.bare_spec(c).samples).bytes for c in chosen)
        self._check_room(size - self.output.held_bytes() * _MOST_OVERESTIMATE)
        wanted = self._wanted(chosen)
        specs = list(map(self.inputs.spec, self.inputs.recipe.all_configs()))
        own = [spec for spec in specs if spec.config.name in wanted]
        self.inputs.check_shares(own)
        self._complete(self._plan_tests([spec for spec in specs if spec.config.split == TEST], wanted))
        for split in DRAWING_ORDER[1:]:
            if further := [spec for spec in own if spec.config.split == split]:
                self._complete(self._plan_further(further))
        self.plan = {
            spec.config.name: self.plan[spec.config.name] for spec in specs if spec.config.name in self.plan
        }

    @property
    def jobs(self) -> list[Job]:
        return _jobs_in(self.plan)

    @property
    def written(self) -> list[str]:
        """The configs that had shards to write."""
        return list(dict.fromkeys(job.spec.config.name for job in self.jobs if not self.homes[job.key]))

    @property
    def kept(self) -> list[FileRecord]:
        """The files that are in the dataset's folder already."""
        reused = (job for job in self.jobs if self.homes[job.key] == self.output.folder)
        return [file for job in reused for file in self.output.receipt(job).files]

    def row_hashes(self, config: str) -> Iterator[str]:
        for job in self.plan[config]:
            yield from self.output.receipt(job).row_hashes

    def path_of(self, file: FileRecord, config: str) -> Path:
        """Where a file of a config lies until the folder is swapped."""
        maker = next(job for job in self.plan[config] if file in self.output.receipt(job).files)
        return (self.homes[maker.key] or self.output.staging) / file.path

    def _wanted(self, chosen: list[Config]) -> set[str]:
        """The chosen and the held configs, and those of earlier splits, which they must differ from."""
        names = {config.name for config in chosen} | self.output.held_configs()
        earlier = {split for name in names for split in earlier_splits(split_of(name))}
        return names | {config.name for config in self.inputs.recipe.all_configs() if config.split in earlier}

    def _plan_tests(self, specs: list[RowSpec], wanted: set[str]) -> Plan:
        """The jobs of each wanted test config, and of any other that an interrupted build finished."""
        recipe = self.inputs.recipe
        jobs_of = partial(jobs_for, formats=recipe.formats, fingerprinted=bool(recipe.splits))
        return {
            spec.config.name: list(jobs_of(spec))
            for spec in specs
            if spec.config.name in wanted or all(map(self.output.finished, jobs_of(spec)))
        }

    def _plan_further(self, specs: list[RowSpec]) -> Plan:
        """The jobs of one further split, once those before it are written."""
        recipe = self.inputs.recipe
        tested = frozenset(each for job in self.jobs for each in self.output.receipt(job).fingerprints)
        drawings = drawings_for(specs, tested, self.inputs, self.mapper)
        is_last = specs[0].config.split == DRAWING_ORDER[-1]
        return {
            spec.config.name: list(jobs_for(spec, recipe.formats, not is_last, drawing))
            for spec, drawing in zip(specs, drawings, strict=True)
        }

    def _complete(self, plan: Plan) -> None:
        """Take a plan on, and write its missing shards."""
        jobs = _jobs_in(plan)
        self.plan |= plan
        self.homes |= {job.key: self.output.finished(job) for job in jobs}
        missing = [job for job in jobs if not self.homes[job.key]]
        self._check_room(
            sum(estimate(self.inputs.recipe, j.spec.config, len(j.indexes)).bytes for j in missing)
        )
        self._write(missing)

    def _check_room(self, needed: int) -> None:
        free = self.output.free_bytes()
        if needed > free:
            raise HayrickError(
                f"The build needs about {size_text(needed)}, and {self.output.folder.parent} has "
                f"{size_text(free)} free. "
                "Free some space, choose another --out, or build a part with --only."
            )

    def _write(self, jobs: list[Job]) -> None:
        # The longest first: no worker is left with a long job at the end, and a short corpus fails at once.
        jobs = sorted(jobs, key=lambda job: -job.spec.config.length)
        scratch = self.output.scratch
        done = 0
        total = sum(job.tokens for job in jobs)
        self.progress(done, total)
        written = self.cluster.write(jobs, scratch) if self.cluster and jobs else self._write_here(jobs)
        for job, temporary in written:
            self.output.accept(job, temporary)
            self.progress(done := done + job.tokens, total)

    def _write_here(self, jobs: list[Job]) -> Iterator[tuple[Job, Path]]:
        bundles = _bundled(jobs)
        receipts = self.mapper(partial(_write_shards, scratch=self.output.scratch), bundles)
        return zip(chain.from_iterable(bundles), chain.from_iterable(receipts), strict=True)


def _bundled(jobs: list[Job]) -> list[list[Job]]:
    """Jobs that one worker takes together: those of one list task, whose tables it then fills only once.

    Prose needs no tables. Its jobs stay single, and the short ones even out the end of the build.
    """
    most_tokens = min(_LARGEST_BUNDLE, sum(job.tokens for job in jobs) / _FEWEST_BUNDLES)
    bundles: list[list[Job]] = []
    filling: dict[str, list[Job]] = {}
    for job in jobs:
        task = job.spec.config.task
        is_prose = job.spec.index and not task.variant.uses_corpus
        bundle = None if is_prose else filling.get(task.name)
        if bundle and sum(each.tokens for each in bundle) + job.tokens <= most_tokens:
            bundle.append(job)
        else:
            filling[task.name] = [job]
            bundles.append(filling[task.name])
    return bundles


def _write_shards(jobs: list[Job], scratch: Path) -> list[Path]:
    return [write_shard(job, scratch) for job in jobs]


def _jobs_in(plan: Plan) -> list[Job]:
    return [job for jobs in plan.values() for job in jobs]
