"""Released scoring rules give the scores that they gave when they were released."""

import pytest

import hayrick
from release.pinning import RELEASES, stored


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_pinned_replies_have_their_scores(release):
    pins = stored(release, "scores.json")
    for name, reply, scores in pins["replies"]:
        found = {scorer: round(hayrick.score(pins["rows"][name], reply, scorer), 4) for scorer in scores}
        assert found == scores, (name, reply)
