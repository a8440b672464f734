"""Commands that publish, download and cite a version."""

from pathlib import Path
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from hayrick.hub.parcel import Parcel
    from hayrick.hub.publish import Publication
    from hayrick.hub.release import Released


@click.command()
@click.argument("folder", nargs=-1, required=True, metavar="DIR...")
@click.option("--repo", metavar="ORG/NAME", help="The dataset repo. [default: the recipe's `repo`]")
@click.option("--org", metavar="ORG", help="Publish each dataset as ORG/NAME.")
@click.option("--index", metavar="NAME", help="List them in the repo ORG/NAME, and in a collection.")
@click.option(
    "--attach",
    multiple=True,
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Put a file into the index. With Hayrick's wheel, cards say how to install it.",
)
@click.option("--public", is_flag=True, help="Anyone may read the rows, even text from your own files.")
@click.option("--private", is_flag=True, help="Each repo is, or is to be, private.")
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
    folder: tuple[str, ...],
    repo: str | None,
    org: str | None,
    index: str | None,
    attach: tuple[Path, ...],
    public: bool,
    private: bool,
    dry_run: bool,
    allow_undeclared_license: bool,
    inputs: Path | None,
    workers: int | None,
    as_json: bool,
) -> None:
    """Upload the frozen dataset in each DIR to the Hugging Face Hub, and tag it vVERSION.

    A new repo is private if its rows hold text from your own files. If a run stops, run it again.
    """
    from hayrick.hub.release import publish_release
    from hayrick.workers import worker_pool

    faults = {
        "Say --public or --private, not both.": public and private,
        "Say --repo or --org, not both.": repo and org,
        "--index needs --org.": index and not org,
        "--attach needs --index.": attach and not index,
    }
    for fault in filter(faults.get, faults):
        raise click.UsageError(fault)
    parcels = [_parcel(each, repo, org) for each in folder]
    index = index and f"{org}/{index}"
    with worker_pool(workers) as mapper:
        released = publish_release(
            parcels,
            index=index,
            attachments=attach,
            private=private if public or private else None,
            dry_run=dry_run,
            allow_undeclared_license=allow_undeclared_license,
            inputs=inputs,
            mapper=mapper,
            say=lambda line: click.echo(line, err=True),
        )
    if as_json:
        echo_json(_as_data(parcels, released, index))
        return
    for parcel, done in zip(parcels, released.publications, strict=True):
        _show_outcome(parcel, done)
    if index:
        _show_index(index, released)
    elif len(parcels) == 1 and not dry_run:
        _show_use(parcels[0], released.publications[0])


def _parcel(spec: str, repo: str | None, org: str | None) -> "Parcel":
    from hayrick.hub import open_dataset
    from hayrick.hub.parcel import Parcel

    dataset = open_dataset(spec, every_format=True)
    repo = f"{org}/{dataset.manifest.name}" if org else repo or dataset.manifest.about.repo
    if not repo:
        raise HayrickError(f"Say where to publish {dataset.manifest.label}: --repo ORG/NAME, or --org ORG.")
    return Parcel(dataset, repo)


def _as_data(parcels: list["Parcel"], released: "Released", index: str | None) -> object:
    datasets = [
        {
            "dataset": f"{parcel.repo}@{parcel.manifest.version}",
            "address": parcel.manifest.address(parcel.repo),
            "state": done.state,
            "digest": parcel.manifest.digest,
            "commit": done.commit,
            "private": done.private,
        }
        for parcel, done in zip(parcels, released.publications, strict=True)
    ]
    if len(datasets) == 1 and not index:
        return datasets[0]
    tag = released.listing and released.listing.tag
    return {"datasets": datasets, "index": index, "tag": tag, "collection": released.collection}


def _show_outcome(parcel: "Parcel", done: "Publication") -> None:
    from hayrick.hub.writer import MAIN

    address = f"{parcel.repo}@{parcel.manifest.version}"
    visibility = {True: "private", False: "public", None: "new"}[done.private]
    if done.change is not None:
        click.echo(
            f"Dry run: would upload {counted(len(done.change.uploads), 'file')} "
            f"({done.change.size / 1e6:,.1f} MB) to {done.branch} of the {visibility} repo {parcel.repo}, "
            f"delete {counted(len(done.change.deletions), 'stale file')}, and tag v{parcel.manifest.version}."
        )
    elif done.branch:
        click.echo(f"Published {address}. The repo is {visibility}.")
    else:
        click.echo(f"{address} is published already, with these rows.")
    if done.commit and done.branch not in (None, MAIN):
        click.echo(f"It is on the branch {done.branch}, as {MAIN} holds a newer version.")


def _show_index(repo: str, released: "Released") -> None:
    from hayrick.hub.index import citation
    from hayrick.text.hub_files import hub_endpoint

    if released.listing is None:
        click.echo(f"Dry run: would list them in {repo}, and in a collection.")
        return
    click.echo(f"Index: {hub_endpoint()}/datasets/{repo}/tree/{released.listing.tag}")
    click.echo(f"Collection: {released.collection}\n")
    click.echo(citation(repo, released.listing).rstrip())


def _show_use(parcel: "Parcel", done: "Publication") -> None:
    from hayrick.cards.citation import bibtex
    from hayrick.text.hub_files import hub_endpoint

    manifest = parcel.manifest
    repo = parcel.repo
    tag = f"v{manifest.version}"
    config = min(manifest.configs, key=lambda name: manifest.configs[name].length)
    click.echo(
        f"{hub_endpoint()}/datasets/{repo}/tree/{tag}\ncommit {done.commit}\ndigest {manifest.digest}\n"
    )
    click.echo(f'load_dataset("{repo}", "{config}", split="test", revision="{tag}")')
    click.echo(f'hayrick.load("{manifest.address(repo)}", "{config}")\n')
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
