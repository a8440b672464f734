"""Changing a dataset repo. Each step is safe to repeat after a lost reply."""

import sys
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from huggingface_hub import (
    CommitOperationAdd,
    CommitOperationDelete,
    RepoFile,
    constants,
    get_session,
    get_token,
    set_client_factory,
)
from huggingface_hub.utils import httpx  # type: ignore[attr-defined]
from huggingface_hub.utils.tqdm import disable_progress_bars

from hayrick.errors import HayrickError
from hayrick.hub.remote import Refs, Remote
from hayrick.hub.uploads import Commit, Tree
from hayrick.text.hub_retrying import HubError, retrying, timeout

MAIN = "main"
SETBACKS = 10
"""How often a publisher reads a repo afresh without getting on, before it gives up."""

_settings_lock = threading.Lock()


@lru_cache(maxsize=1)
def _set_up_client(seconds: float) -> None:
    # Plain LFS, which is the tested path; the client has no fallback from Xet, and no switch for one call.
    constants.HF_HUB_DISABLE_XET = True
    if not sys.stderr.isatty():  # The client would draw a bar for each file into a log.
        disable_progress_bars()
    hooks = get_session().event_hooks
    set_client_factory(lambda: httpx.Client(event_hooks=hooks, follow_redirects=True, timeout=seconds))


class Writer(Remote):
    """Making one turns Xet off, and sets a timeout, for the whole process."""

    def __init__(self, repo: str, endpoint: str | None = None) -> None:
        with _settings_lock:
            _set_up_client(timeout())
        super().__init__(repo, endpoint)
        self._trees: dict[str, Tree] = {}

    def check_access(self, private: bool | None) -> bool | None:
        """Refuse a token that may not write, or a visibility other than the one that is asked for.

        Returns whether the repo is private, or None if there is none.
        """
        if not get_token():
            raise HayrickError(
                "Publishing needs a token that may write: run `hf auth login`, or set HF_TOKEN."
            )
        user = retrying("check the token", self.api.whoami)
        refusal = HayrickError(
            f"The token of {user.get('name')} may not write to {self.repo}. "
            f"Check the name, or make a token with write access at {self.endpoint}/settings/tokens."
        )
        try:
            info = retrying(
                f"look up {self.repo}", lambda: self.api.dataset_info(self.repo, timeout=timeout())
            )
        except HubError as error:
            if error.status not in (401, 404):
                raise
            owners = {str(owner.get("name")).lower() for owner in (user, *user.get("orgs", ()))}
            role = user.get("auth", {}).get("accessToken", {}).get("role")
            # A fine-grained token may not show its organizations; then creating the repo is the test.
            if role == "read" or (role == "write" and self.repo.partition("/")[0].lower() not in owners):
                raise refusal from None
            return None
        try:
            retrying(
                "check the token", lambda: self.api.auth_check(self.repo, repo_type="dataset", write=True)
            )
        except HubError as error:
            raise (refusal if error.status in (401, 403) else error) from None
        if private not in (None, bool(info.private)):
            state, flag = ("private", "--public") if info.private else ("public", "--private")
            raise HayrickError(
                f"{self.repo} is {state}, and publishing never changes that. Leave out {flag}, "
                f"or change it at {self.endpoint}/datasets/{self.repo}/settings."
            )
        return bool(info.private)

    def create(self, private: bool | None) -> bool:
        """Make the repo; with None, as visible as its owner's default. Returns whether it is private."""
        retrying(
            f"create {self.repo}",
            lambda: self.api.create_repo(self.repo, repo_type="dataset", private=private, exist_ok=True),
        )
        # Someone else may have made it first, with another visibility.
        is_private = self.check_access(private)
        if is_private is None:
            raise HayrickError(
                f"{self.repo} was created, but the token cannot see it. Check its permissions."
            )
        return is_private

    def main_head(self, refs: Refs) -> str:
        if MAIN not in refs.branches:
            raise HayrickError(f"{self.repo} has no branch {MAIN}. Make one, or publish to a new repo.")
        return refs.branches[MAIN]

    def unsettled(self) -> HayrickError:
        return HayrickError(
            f"{self.repo} keeps changing, or does not keep what is sent. Check that nobody else writes to "
            "it, and that it has no .gitignore. Then try again."
        )

    def collect(self, repos: Sequence[str]) -> str:
        """Put this repo and others into a collection with its name and visibility. Returns its URL."""
        owner, _, name = self.repo.partition("/")
        create = partial(self.api.create_collection, name, namespace=owner, exists_ok=True)
        collection = retrying(
            f"make the collection {name}", partial(create, private=bool(self.check_access(None)))
        )
        held = {item.item_id for item in collection.items}
        for repo in [self.repo, *repos]:
            if repo not in held:
                add = partial(self.api.add_collection_item, collection.slug, repo, "dataset", exists_ok=True)
                retrying(f"add {repo} to the collection", add)
        return collection.url

    def tree(self, commit: str) -> Tree:
        def request() -> Tree:
            entries = self.api.list_repo_tree(self.repo, repo_type="dataset", revision=commit, recursive=True)
            return {entry.path: entry for entry in entries if isinstance(entry, RepoFile)}

        if commit not in self._trees:
            latest = list(self._trees.items())[-1:]  # A head is compared with one tag.
            self._trees = dict([*latest, (commit, retrying(f"list the files of {self.repo}", request))])
        return self._trees[commit]

    def branch(self, name: str, commit: str) -> None:
        retrying(
            f"make the branch {name} of {self.repo}",
            lambda: self.api.create_branch(
                self.repo, repo_type="dataset", branch=name, revision=commit, exist_ok=True
            ),
        )

    def commit(
        self, change: Commit, branch: str, parent: str, message: str, can_shrink: bool = False
    ) -> str | None:
        """The new head, or None if the branch is no longer at `parent`."""

        def request() -> str:
            operations: Sequence[CommitOperationAdd | CommitOperationDelete] = [
                *(CommitOperationDelete(path, is_folder=False) for path in change.deletions),
                *(CommitOperationAdd(upload.path, upload.source) for upload in change.uploads),
            ]
            return self.api.create_commit(
                self.repo,
                operations,
                repo_type="dataset",
                revision=branch,
                parent_commit=parent,
                commit_message=message,
            ).oid

        return _unless_beaten(f"upload to {self.repo}", request, can_shrink)

    def tag(self, name: str, commit: str) -> None:
        """Does nothing if the tag exists, wherever it points."""
        retrying(
            f"tag {name} in {self.repo}",
            lambda: self.api.create_tag(
                self.repo, repo_type="dataset", tag=name, revision=commit, exist_ok=True
            ),
        )


def _unless_beaten(doing: str, request: Callable[[], str], can_shrink: bool) -> str | None:
    try:
        return retrying(doing, request, can_shrink=can_shrink)
    except HubError as error:
        if error.status in (409, 412):
            return None
        raise
