"""Commands that publish, download and cite a version."""

from pathlib import Path

import click

from hayrick.cli.common import (
    echo_json,
    inputs_option,
    json_option,
    only_option,
    out_option,
    progress_bar,
    workers_option,
)
from hayrick.errors import HayrickError
from hayrick.phrases import counted


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--repo", metavar="ORG/NAME", help="The dataset repo. [default: the recipe's `repo`]")
@click.option("--private", is_flag=True, help="The repo is, or is to be, private.")
@click.option("--dry-run", is_flag=True, help="Make every check, and change nothing.")
@click.option(
    "--allow-undeclared-license",
    is_flag=True,
    help="You have the right to pass on sources whose licence is missing or unknown.",
)
@inputs_option
@workers_option
@json_option
def publish(
    folder: Path,
    repo: str | None,
    private: bool,
    dry_run: bool,
    allow_undeclared_license: bool,
    inputs: Path | None,
    workers: int | None,
    as_json: bool,
) -> None:
    """Upload the frozen dataset in DIR to the Hugging Face Hub, and tag it vVERSION."""
    from hayrick.cards.citation import bibtex
    from hayrick.dataset import Dataset
    from hayrick.hub.publish import MAIN, publish_dataset
    from hayrick.text.hub_files import hub_endpoint
    from hayrick.workers import worker_pool

    dataset = Dataset.open(folder)
    manifest = dataset.manifest
    repo = repo or dataset.manifest.about.repo
    if not repo:
        raise HayrickError("Say where to publish it: --repo ORG/NAME.")
    with worker_pool(workers) as mapper:
        done = publish_dataset(
            dataset,
            repo,
            private=private,
            dry_run=dry_run,
            allow_undeclared_license=allow_undeclared_license,
            inputs=inputs,
            mapper=mapper,
            say=lambda line: click.echo(line, err=True),
        )
    address = f"{repo}@{manifest.version}"
    tag = f"v{manifest.version}"
    pinned = manifest.address(repo)
    if as_json:
        echo_json(
            {
                "dataset": address,
                "address": pinned,
                "state": done.state,
                "digest": manifest.digest,
                "commit": done.commit,
            }
        )
        return
    if done.change is not None:
        click.echo(
            f"Dry run: would upload {counted(len(done.change.uploads), 'file')} "
            f"({done.change.size / 1e6:,.1f} MB) "
            f"to {done.branch} of the {'private' if private else 'public'} repo {repo}, "
            f"delete {counted(len(done.change.deletions), 'stale file')}, and tag {tag}."
        )
        return
    click.echo(
        f"Published {address}." if done.branch else f"{address} is published already, with these rows."
    )
    if done.branch not in (None, MAIN):
        click.echo(f"It is on the branch {done.branch}, as {MAIN} holds a newer version.")
    config = min(manifest.configs, key=lambda name: manifest.configs[name].length)
    click.echo(
        f"{hub_endpoint()}/datasets/{repo}/tree/{tag}\ncommit {done.commit}\ndigest {manifest.digest}\n"
    )
    click.echo(f'load_dataset("{repo}", "{config}", split="test", revision="{tag}")')
    click.echo(f'hayrick.load("{pinned}", "{config}")\n')
    click.echo(bibtex(manifest, repo=repo, commit=done.commit).rstrip())


@click.command()
@click.argument("address", metavar="ORG/NAME@VERSION[+DIGEST]")
@out_option
@only_option
@workers_option
def pull(address: str, out: Path, only: tuple[str, ...], workers: int | None) -> None:
    """Download a published version into OUT/NAME/VERSION, and verify it."""
    from hayrick.hub.cache import find_address
    from hayrick.hub.pull import pull_dataset
    from hayrick.workers import worker_pool

    with worker_pool(workers) as mapper, progress_bar(f"Downloading {address}") as progress:
        dataset = pull_dataset(find_address(address), out, only=only, mapper=mapper, progress=progress)
    assert dataset.provenance
    configs = counted(len(dataset.manifest.all_configs), "config")
    click.echo(
        f"{dataset.folder}: {len(dataset.select_in_all_splits()):,} of {configs}, "
        f"commit {dataset.provenance.commit}, digest {dataset.manifest.digest}"
    )


@click.command()
@click.argument("dataset")
def cite(dataset: str) -> None:
    """Print BibTeX for this version of DATASET, and for the tests that it comes from."""
    from hayrick.cards.citation import bibtex, uncredited_variants
    from hayrick.dataset.checking import check_cited_settings
    from hayrick.hub import open_dataset

    opened = open_dataset(dataset, rows=False)
    if opened.manifest.partial:
        raise click.ClickException(
            f"{dataset} was built with --only, so its digest is not that of {opened.manifest.label}. "
            "Build the whole recipe, and cite that."
        )
    check_cited_settings(opened.folder, opened.manifest)
    repo, commit = (opened.provenance.repo, opened.provenance.commit) if opened.provenance else (None, None)
    click.echo(bibtex(opened.manifest, repo=repo, commit=commit).rstrip())
    for variant in uncredited_variants(opened.manifest):
        click.echo(f"The variant {variant} is not installed: the dataset's card cites its origin.", err=True)
    if not opened.manifest.frozen:
        click.echo(
            "This version is not frozen, so its rows may still change: see `hayrick freeze`.", err=True
        )
    elif commit is None:
        address = opened.manifest.address(opened.manifest.about.repo or "ORG/NAME")
        click.echo(f"A built folder has no commit. Once it is published, cite {address}.", err=True)


COMMANDS = (publish, pull, cite)
