"""Shorthands for tests of the commands that talk to a Hub."""

from tiny_project import manifest_of

REPO = "org/tiny"


def publish(folder, *flags, repo=REPO):
    return ("publish", folder, "--repo", repo, "--workers", 1, *flags)


def pull(version, *flags):
    return ("pull", f"{REPO}@{version}", "--workers", 1, *flags)


def files_of(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def shards(files):
    return {
        path: content
        for path, content in files.items()
        if "/" in path and path.endswith((".parquet", ".jsonl"))
    }


def is_whole(files, folder):
    """Whether a commit's files are just the version in `folder`."""
    return (
        shards(files) == shards(files_of(folder))
        and manifest_of(folder)["digest"].encode() in files.get("manifest.json", b"")
        and "manifest.pending.json" not in files
    )
