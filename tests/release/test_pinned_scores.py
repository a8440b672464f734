"""Scores change only on purpose. A change to this table raises `NEWEST_RULES`."""

import hayrick
from hayrick.scoring import NEWEST_RULES
from release.pinning import stored


def test_pinned_replies_have_their_scores():
    pins = stored("scores.json")
    assert pins["rules"] == NEWEST_RULES
    for name, reply, scores in pins["replies"]:
        found = {scorer: round(hayrick.score(pins["rows"][name], reply, scorer), 4) for scorer in scores}
        assert found == scores, (name, reply)
