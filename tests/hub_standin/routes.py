"""What the stand-in answers. A handler returns JSON, or a status, headers and a body."""

import base64
import json
import re
from fnmatch import fnmatch
from urllib.parse import parse_qs, urlencode

from ruamel.yaml import YAML, YAMLError

from hub_standin.store import ORG, ROLES, USER, Blob, RefusalError, Repo, needs_lfs

ROUTES = []
_REPO = r"(?P<repo>[^/]+/[^/]+)"
_API = f"/api/datasets/{_REPO}"
_REV = r"(?P<revision>[^/]+)"
_PAGE = 50


def route(methods, pattern):
    def register(handler):
        ROUTES.append((methods.split(), re.compile(pattern), handler))
        return handler

    return register


def _role(call):
    if call.token not in ROLES:
        raise RefusalError(401, f"Invalid credentials: {call.token}")
    return ROLES[call.token]


def _readable(hub, call):
    repo = hub.repos.get(call.repo)
    if repo is None or (repo.private and call.token not in ROLES):
        raise RefusalError(404 if call.token in ROLES else 401, "Repository not found", "RepoNotFound")
    return repo


def _check_owner(call, name):
    if _role(call) != "write" or name.partition("/")[0] not in (USER, ORG):
        raise RefusalError(403, "You don't have the rights to write here")


def _writable(hub, call):
    repo = _readable(hub, call)
    _check_owner(call, call.repo)
    return repo


@route("GET", "/api/whoami-v2")
def whoami(hub, call):
    return {"name": USER, "orgs": [{"name": ORG}], "auth": {"accessToken": {"role": _role(call)}}}


@route("GET", f"{_API}/auth-check/write")
def auth_check(hub, call):
    _writable(hub, call)
    return {}


@route("POST", "/api/repos/create")
def create(hub, call):
    asked = call.json()
    name = f"{asked['organization'] or USER}/{asked['name']}"
    _check_owner(call, name)
    if asked.get("type") != "dataset":
        raise RefusalError(400, "Only datasets are served")
    url = f"{hub.url}/datasets/{name}"
    if name in hub.repos:
        raise RefusalError(409, "You already created this dataset repo", url=url)
    hub.repos[name] = Repo(private=asked.get("visibility", hub.default_visibility) == "private")
    return {"url": url}


@route("POST", "/api/collections")
def create_collection(hub, call):
    asked = call.json()
    slug = f"{asked['namespace']}/{asked['title']}-{'0' * 24}"
    _check_owner(call, slug)
    if slug in hub.collections:
        raise RefusalError(409, "A collection with this title exists", slug=slug)
    constant = {"lastUpdated": "2026-01-01T00:00:00.000Z", "position": 0, "theme": "blue", "upvotes": 0}
    hub.collections[slug] = asked | constant | {"slug": slug, "owner": asked["namespace"], "items": []}
    return hub.collections[slug]


@route("GET", f"/api/collections/{_REPO}")
def collection(hub, call):
    return hub.collections[call.repo]


@route("POST", f"/api/collections/{_REPO}/items")
def add_item(hub, call):
    _check_owner(call, call.repo)
    item, items = call.json()["item"], hub.collections[call.repo]["items"]
    if item["id"] not in hub.repos:
        raise RefusalError(404, "No such item")
    if any(each["id"] == item["id"] for each in items):
        raise RefusalError(409, "The item is in the collection")
    items.append(item | {"_id": item["id"], "position": len(items)})
    return hub.collections[call.repo]


@route("POST", "/api/validate-yaml")
def validate(hub, call):
    header = re.match(r"---\n(.*?)\n---\n", call.json()["content"], re.DOTALL)
    try:
        YAML(typ="safe").load(header[1] if header else "")
    except YAMLError as error:
        raise RefusalError(400, "Invalid metadata", errors=[{"message": str(error)}]) from None
    return {"errors": [], "warnings": []}


@route("GET", f"{_API}(?:/revision/{_REV})?")
def info(hub, call):
    repo = _readable(hub, call)
    commit = repo.resolve(call.revision or "main")
    siblings = [{"rfilename": path} for path in repo.blobs(commit)]
    return {"id": call.repo, "sha": commit, "private": repo.private, "siblings": siblings}


@route("GET", f"{_API}/refs")
def refs(hub, call):
    repo = _readable(hub, call)

    def listed(kind, names):
        return [{"name": n, "ref": f"refs/{kind}/{n}", "targetCommit": c} for n, c in names.items()]

    return {"branches": listed("heads", repo.branches), "tags": listed("tags", repo.tags), "converts": []}


@route("POST", f"{_API}/preupload/{_REV}")
def preupload(hub, call):
    blobs = _writable(hub, call).blobs(call.revision)
    ignored = blobs.get(".gitignore", Blob(b"")).content.decode().split()
    return {
        "files": [
            {
                "path": (path := file["path"]),
                "uploadMode": "lfs" if needs_lfs(path, file["size"]) else "regular",
                "shouldIgnore": any(fnmatch(path, pattern) for pattern in ignored),
                "oid": blobs[path].oid if path in blobs else None,
            }
            for file in call.json()["files"]
        ]
    }


@route("POST", rf"/datasets/{_REPO}\.git/info/lfs/objects/batch")
def lfs_batch(hub, call):
    repo, objects = _writable(hub, call), call.json()["objects"]
    for item in objects:
        if item["oid"] not in repo.objects:
            link = {"href": f"{hub.url}/lfs/{call.repo}/{item['oid']}"}
            item["actions"] = {"upload": link, "verify": link}
    return {"transfer": "basic", "objects": objects}


@route("PUT", f"/lfs/{_REPO}/(?P<path>[0-9a-f]+)")
def lfs_put(hub, call):
    if call.token or Blob(call.body).sha256 != call.path:
        raise RefusalError(400, "The storage takes no token, and only the announced bytes")
    hub.repos[call.repo].objects[call.path] = call.body
    return {}


@route("POST", f"/lfs/{_REPO}/(?P<path>[0-9a-f]+)")
def lfs_verify(hub, call):
    if len(_writable(hub, call).objects.get(call.path, b"")) != call.json()["size"]:
        raise RefusalError(404, "No such object")
    return {}


@route("POST", f"{_API}/commit/{_REV}")
def commit(hub, call):
    repo = _writable(hub, call)
    if call.revision not in repo.branches:
        raise RefusalError(404, "No such branch", "RevisionNotFound")
    header, *lines = map(json.loads, call.body.splitlines())
    head = repo.branches[call.revision]
    if header["value"].get("parentCommit", head) != head:
        raise RefusalError(412, "A commit has happened since. Please refresh and try again.")
    blobs = dict(repo.blobs(head))
    for line in lines:
        key, value, path = line["key"], line["value"], line["value"]["path"]
        if key == "deletedFile":
            if blobs.pop(path, None) is None:
                raise RefusalError(404, "A file with this name doesn't exist", "EntryNotFound")
        elif key == "lfsFile" and value["oid"] in repo.objects:
            blobs[path] = Blob(repo.objects[value["oid"]], lfs=True)
        elif key == "file" and not needs_lfs(path, len(content := base64.b64decode(value["content"]))):
            blobs[path] = Blob(content)
        else:
            raise RefusalError(400, f"Cannot take the {key} {path}")
    made = repo.commit(call.revision, blobs)
    return {"commitOid": made, "commitUrl": f"{hub.url}/datasets/{call.repo}/commit/{made}"}


@route("POST", f"{_API}/tag/{_REV}")
def tag(hub, call):
    repo = _writable(hub, call)
    return _name(repo.tags, call.json()["tag"], repo.resolve(call.revision))


@route("POST", f"{_API}/branch/{_REV}")
def branch(hub, call):
    repo = _writable(hub, call)
    return _name(repo.branches, call.revision, repo.resolve(call.json().get("startingPoint", "main")))


def _name(names, name, commit):
    if name in names:
        raise RefusalError(409, "Reference already exists")
    names[name] = commit
    return {}


@route("GET", f"{_API}/tree/{_REV}(?:/(?P<path>.*))?")
def tree(hub, call):
    entries = _readable(hub, call).entries(call.revision)
    if call.path and entries.get(call.path, {}).get("type") != "directory":
        raise RefusalError(404, "No such folder", "EntryNotFound")
    prefix, deep = f"{call.path}/" if call.path else "", call.query.get("recursive", "").lower() == "true"
    found = [e for p, e in entries.items() if p.startswith(prefix) and (deep or "/" not in p[len(prefix) :])]
    start = int(call.query.get("cursor", 0))
    link = f'<{hub.url}{call.target}?{urlencode(call.query | {"cursor": start + _PAGE})}>; rel="next"'
    headers = {"Link": link} if start + _PAGE < len(found) else {}
    return 200, headers, json.dumps(found[start : start + _PAGE]).encode()


@route("POST", f"{_API}/paths-info/{_REV}")
def paths_info(hub, call):
    entries = _readable(hub, call).entries(call.revision)
    return [entries[path] for path in parse_qs(call.body.decode())["paths"] if path in entries]


@route("GET HEAD", f"(?:/datasets)?/{_REPO}/resolve/{_REV}/(?P<path>.+)")
def resolve(hub, call):
    """Without /datasets it is a model's file, such as a tokenizer."""
    repo = _readable(hub, call)
    blob = repo.blobs(call.revision).get(call.path)
    if blob is None:
        raise RefusalError(404, "Entry not found", "EntryNotFound")
    headers = {
        "X-Repo-Commit": repo.resolve(call.revision),
        "ETag": f'"{blob.oid}"',
        "Accept-Ranges": "bytes",
    }
    content = hub.altered.get(call.path, blob.content)
    if asked := re.fullmatch(r"bytes=(\d+)-(\d*)", call.headers.get("Range", "")):
        size = len(content)
        first, last = int(asked[1]), min(int(asked[2] or size), size - 1)
        return (
            206,
            headers | {"Content-Range": f"bytes {first}-{last}/{size}"},
            content[first : last + 1],
        )
    return 200, headers, content
