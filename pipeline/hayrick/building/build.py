"""A recipe becomes a dataset: plan the shards, write those that are missing, and swap the folder."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import groupby
from pathlib import Path

from hayrick.building.cluster import Cluster
from hayrick.building.drawings import drawings_for, repeat_notes
from hayrick.building.inputs import Inputs
from hayrick.building.jobs import Job, jobs_for, write_shard
from hayrick.building.output import Output
from hayrick.building.plan import chosen_configs, estimate, size_text
from hayrick.building.records import config_record, example_row, row_hashes
from hayrick.building.relocating import relocate
from hayrick.cards.documents import documents_for
from hayrick.dataset.formats import dataset_digest
from hayrick.dataset.manifest import ConfigRecord, Example, Manifest, Work
from hayrick.dataset.parting import parting_notes
from hayrick.engine.depths import middle_row
from hayrick.engine.spec import RowSpec
from hayrick.errors import HayrickError
from hayrick.recipe import Recipe
from hayrick.recipe.splits import TEST, split_of
from hayrick.variants.lineage import with_ancestors
from hayrick.versions.locked import find_locked
from hayrick.workers import Mapper

_MOST_OVERESTIMATE = 1000  # Repetitive rows in Parquet take a tiny part of their estimate.

Plan = dict[str, list[Job]]
"""The jobs of each config."""
Progress = Callable[[int, int], None]
"""Is told the tokens done and the tokens in all."""


@dataclass(frozen=True)
class Built:
    folder: Path
    manifest: Manifest
    written: list[str]
    """The configs that had shards to write; the others were reused."""
    unbuilt: list[str]
    """The configs that `only` left out, and that the folder did not hold."""
    notes: list[str]
    replaced: bool
    """Whether anything in the folder changed, if only the card."""


def build_dataset(
    recipe: Recipe,
    out: Path,
    *,
    only: Sequence[str] = (),
    inputs: Path | None = None,
    mapper: Mapper = map,
    cluster: Cluster | None = None,
    progress: Progress = lambda done, total: None,
    freeze: bool = False,
) -> Built:
    """Build a recipe into `out/NAME/VERSION`, reusing the shards that are current.

    Local inputs are also looked for in the folder `inputs`. With a `cluster`, its workers write the shards.
    With `freeze`, the version is recorded in its lock before the folder changes.
    """
    locked = find_locked(recipe, out)
    recipe = relocate(locked.apply(recipe), locked.nearest, inputs)
    configs = recipe.all_configs()
    chosen = chosen_configs(recipe, only)
    found = Inputs(recipe, mapper)
    found.check_lengths(chosen)
    found.check_haystack(chosen)
    output = Output(out / recipe.name / recipe.version)
    formats = recipe.formats
    try:
        with output.locked():
            # Before indexing and before listing the shards, of which a recipe may ask for billions.
            size = sum(estimate(c, found.bare_spec(c).samples, formats).bytes for c in chosen)
            _check_room(size - output.held_bytes() * _MOST_OVERESTIMATE, output)
            wanted = {config.name for config in chosen} | output.held_configs()
            specs = list(map(found.spec, configs))
            tests = [spec for spec in specs if spec.config.split == TEST]
            further = [spec for spec in specs if spec.config.split != TEST and spec.config.name in wanted]
            if further:  # Their rows are drawn so as to differ from every test row.
                wanted |= {spec.config.name for spec in tests}
            found.check_shares([spec for spec in specs if spec.config.name in wanted])
            complete = partial(_complete, output=output, mapper=mapper, cluster=cluster, progress=progress)
            plan = _plan(tests, wanted, recipe, output)
            homes = complete(plan)
            if further:
                further_plan = _plan_further(further, plan, recipe, output, mapper)
                homes |= complete(further_plan)
                plan |= further_plan
            jobs = _jobs_in(plan)
            records = {name: config_record(jobs, output) for name, jobs in plan.items()}
            locked = find_locked(recipe, out)  # Another process may have frozen a version meanwhile.
            test_jobs = [job for job in jobs if not job.drawing]
            test_records = {name: record for name, record in records.items() if split_of(name) == TEST}
            examples = {
                task: _example(list(own), records, homes, output)
                for task, own in groupby(test_jobs, lambda job: job.spec.config.task.name)
            }
            manifest = Manifest(
                name=recipe.name,
                version=recipe.version,
                digest=dataset_digest({name: record.digest for name, record in records.items()}),
                frozen=freeze or locked.frozen is not None,
                history=locked.history,
                partial=len(records) < len(configs),
                inputs=found.records(),
                configs=test_records,
                splits={name: record for name, record in records.items() if name not in test_records},
                example=_first_with_a_haystack(examples, test_records),
                examples=examples,
                recipe=found.portable_recipe(),
                format=recipe.row_format,
                works=_works(recipe),
                checked_only={
                    name: how for name, task in recipe.tasks.items() if (how := task.variant.checked_only)
                },
            )
            hashes = partial(_config_hashes, plan, output)
            locked.check(manifest, recipe, hashes)
            locked.check_output(manifest, output.folder)
            kept = [f for job in jobs if homes[job.key] == output.folder for f in output.receipt(job).files]
            staged = set(manifest.files).difference(kept)
            texts = documents_for(output.folder, manifest)
            notes = locked.record(manifest, recipe, hashes) if freeze else []
            if replaced := bool(staged) or not output.is_current(kept, texts):
                notes += output.replace(kept, staged, texts)
            output.settle(manifest.files, texts, None if manifest.partial else jobs)
    except OSError as error:
        if error.filename and not Path(error.filename).absolute().is_relative_to(out.absolute()):
            raise HayrickError(f"Cannot use {error.filename}: {error.strerror}.") from error
        reason = os.strerror(error.errno) if error.errno else error  # pyarrow's own wording is long.
        raise HayrickError(
            f"Cannot write {output.folder}: {reason}. Finished shards are kept for the next build."
        ) from error
    written = list(dict.fromkeys(job.spec.config.name for job in jobs if not homes[job.key]))
    unbuilt = [config.name for config in configs if config.name not in plan]
    notes = [*found.notes(), *_split_notes(manifest, jobs), *locked.notes(manifest, recipe), *notes]
    return Built(output.folder, manifest, written, unbuilt, notes, replaced)


def _config_hashes(plan: Plan, output: Output, config: str) -> Iterator[str]:
    return row_hashes(plan[config], output)


def _works(recipe: Recipe) -> list[Work]:
    origins = with_ancestors(task.variant.origin for task in recipe.tasks.values())
    return [Work.model_validate(asdict(origin)) for origin in origins]


def _split_notes(manifest: Manifest, jobs: list[Job]) -> list[str]:
    repeats = (note for job in jobs if job.drawing for note in repeat_notes(job.spec, job.drawing))
    return [*parting_notes(manifest, list(manifest.splits)), *dict.fromkeys(repeats)]


def _plan(specs: list[RowSpec], wanted: set[str], recipe: Recipe, output: Output) -> Plan:
    """The jobs of each wanted test config, and of any other that an interrupted build finished."""
    jobs_of = partial(jobs_for, formats=recipe.formats, fingerprinted=bool(recipe.splits))
    return {
        spec.config.name: list(jobs_of(spec))
        for spec in specs
        if spec.config.name in wanted or all(map(output.finished, jobs_of(spec)))
    }


def _plan_further(specs: list[RowSpec], tests: Plan, recipe: Recipe, output: Output, mapper: Mapper) -> Plan:
    """The jobs of configs outside the test split, once all of that is written."""
    tested = frozenset(each for job in _jobs_in(tests) for each in output.receipt(job).fingerprints)
    drawings = drawings_for(specs, [jobs[0].spec for jobs in tests.values()], tested, recipe, mapper)
    return {
        spec.config.name: list(jobs_for(spec, recipe.formats, drawing=drawing))
        for spec, drawing in zip(specs, drawings, strict=True)
    }


def _jobs_in(plan: Plan) -> list[Job]:
    return [job for jobs in plan.values() for job in jobs]


def _complete(
    plan: Plan, output: Output, mapper: Mapper, cluster: Cluster | None, progress: Progress
) -> dict[str, Path | None]:
    """Write the shards that are missing. Returns, by key, the folder that held each job's before."""
    jobs = _jobs_in(plan)
    homes = {job.key: output.finished(job) for job in jobs}
    missing = [job for job in jobs if not homes[job.key]]
    _check_room(sum(estimate(j.spec.config, len(j.indexes), j.formats).bytes for j in missing), output)
    _write(missing, output, mapper, cluster, progress)
    return homes


def _check_room(needed: int, output: Output) -> None:
    free = output.free_bytes()
    if needed > free:
        raise HayrickError(
            f"The build needs about {size_text(needed)}, and {output.folder.parent} has "
            f"{size_text(free)} free. "
            "Free some space, choose another --out, or build a part with --only."
        )


def _write(
    jobs: list[Job], output: Output, mapper: Mapper, cluster: Cluster | None, progress: Progress
) -> None:
    # The longest first: no worker is left with a long job at the end, and a short corpus fails at once.
    jobs = sorted(jobs, key=lambda job: -job.spec.config.length)
    done = 0
    total = sum(job.tokens for job in jobs)
    progress(done, total)
    if cluster and jobs:
        written = cluster.write(jobs, output.scratch)
    else:
        written = zip(jobs, mapper(partial(write_shard, scratch=output.scratch), jobs), strict=True)
    for job, temporary in written:
        output.accept(job, temporary)
        progress(done := done + job.tokens, total)


def _first_with_a_haystack(examples: dict[str, Example], configs: dict[str, ConfigRecord]) -> Example:
    first, *_ = sorted(configs.values(), key=lambda config: not config.length)
    return examples[first.task]


def _example(
    jobs: list[Job], configs: dict[str, ConfigRecord], homes: dict[str, Path | None], output: Output
) -> Example:
    """A task's example for the card: a row of its first config with a haystack."""
    config = next((job.spec.config for job in jobs if job.spec.config.length), jobs[0].spec.config)
    file = configs[config.name].files[0]
    maker = next(job for job in jobs if job.spec.config is config and file in output.receipt(job).files)
    folder = homes[maker.key] or output.staging
    position = middle_row(config.task.depths, file.rows, config.length, maker.spec.engine)
    return example_row(folder / file.path, position)
