"""Decide which of a reply's claims stand when it ends."""

from hayrick.scoring.reader.claims import Claim, Force, Mark
from hayrick.scoring.reader.numerals import Mention

_FEWEST_OTHER_ENTRIES = 2
_MOST_FORMS = 20  # The limit keeps the time linear.


def settle(claims: list[Claim], count: int, is_long: bool) -> tuple[list[Mention], int]:
    """The candidates that stand, and where the answer starts.

    `count` answers were asked for. A reply that `is_long` may be a copy of the haystack.
    """
    standing = _standing_one(claims) if count == 1 else _standing_many(claims, count)
    if not standing:
        return [], 0
    opens = standing[0].start == 0 and standing[0] is claims[0]
    if (is_long or (not opens and _is_listed(standing, claims))) and not _is_put_forward(standing, claims):
        # A copy of the haystack also gives each value for its own key, so here every value counts.
        standing = claims
    first = standing[0]
    start = first.start if first.mark >= Mark.CONCLUSION or first.corrects else 0
    return [mention for claim in standing for mention in claim.mentions], start


def _standing_one(claims: list[Claim]) -> list[Claim]:
    """Each claim replaces those before it, joins them as a further guess, or is too weak to count."""
    standing: list[Claim] = []
    for claim in claims:
        if claim.denied:
            takes_back = claim.corrects or claim.mark >= Mark.CONCLUSION
            if takes_back and len(standing) == 1 and _values(standing) <= _values([claim]):
                standing = []
        elif claim.anothers:
            continue
        elif not standing or _overrides(claim, standing[0]):
            standing = [claim]
        elif _rank(claim) >= _rank(standing[0]) and not _is_beside_bold(claim, standing[0]):
            standing.append(claim)
    return standing


def _is_beside_bold(claim: Claim, earlier: Claim) -> bool:
    """Whether the answer was set in bold, and this claim only goes on to talk of other values."""
    is_second_answer = claim.bold or claim.hedges or claim.mark >= Mark.ANSWER
    return earlier.bold and earlier.force is Force.DIRECT and not is_second_answer


def _weight(claim: Claim) -> Force:
    """The claim's force; but a marked answer or a guess is direct, however it is worded."""
    return Force.DIRECT if claim.mark >= Mark.ANSWER or claim.hedges else claim.force


def _rank(claim: Claim) -> tuple[Force, int]:
    weight = _weight(claim)
    return weight, claim.relevance if weight is Force.PASSING else 0


def _overrides(claim: Claim, earlier: Claim) -> bool:
    if claim.hedges:
        return False
    if claim.corrects and claim.force is not Force.BACKGROUND:
        return True
    if claim.mark >= Mark.ANSWER:
        # Two answers that are marked alike are two guesses.
        return claim.mark > earlier.mark
    if claim.mark is Mark.LINK:
        return earlier.mark < Mark.ANSWER
    if claim.mark is Mark.LATER:
        is_settled = earlier.mark >= Mark.CONCLUSION and earlier.force is Force.DIRECT
        return claim.force >= earlier.force and not is_settled and not earlier.hedges
    if claim.mark is Mark.CONCLUSION:
        return claim.force >= _weight(earlier)
    return _rank(claim) > _rank(earlier)


def _standing_many(claims: list[Claim], count: int) -> list[Claim]:
    """The claims add up, from the start of the last whole answer."""
    offers = [claim for claim in claims if not claim.denied and not claim.anothers]
    offers = offers[_last_full_answer(offers, count) :]
    # Once the question is answered in full, what is named less squarely is no part of the answer.
    direct = [claim for claim in offers if _weight(claim) is Force.DIRECT]
    direct_or_first = [c for c in offers if _weight(c) is Force.DIRECT or _goes_with(c, offers[0])]
    not_in_background = [claim for claim in offers if _weight(claim) > Force.BACKGROUND]
    for square in (direct, direct_or_first, not_in_background):
        if len(_values([claim for claim in square if not claim.hedges])) >= count:
            return square if len(_values(offers)) > count else offers
    return offers


def _goes_with(claim: Claim, first: Claim) -> bool:
    """Whether the claim is in the same sentence as the first, or is brought in by the same word."""
    return claim.start == first.start or claim.verb == first.verb


def _last_full_answer(offers: list[Claim], count: int) -> int:
    """The place of the last marked claim that begins a whole answer, or 0."""
    declared = [place for place, claim in enumerate(offers) if claim.mark >= Mark.ANSWER]
    named: set[str] = set()
    for place in reversed(range(len(offers))):
        claim = offers[place]
        named |= _values([claim])
        if claim.hedges:
            continue
        # Several marks may each hold a part of the answer, so a later one starts afresh only if it says so.
        if declared and place == declared[0]:
            return place
        starts_afresh = claim.corrects or claim.mark is Mark.CONCLUSION
        outranks = claim.mark is Mark.FINAL and offers[declared[0]].mark is not Mark.FINAL
        if (starts_afresh or outranks) and len(named) >= count:
            return place
    return 0


def _is_put_forward(standing: list[Claim], claims: list[Claim]) -> bool:
    """Whether the reply sets its answer apart from the other values that it names."""
    if any(claim.mark >= Mark.ANSWER or claim.singled_out for claim in standing):
        return True
    # Any long text has a "then" or a "so". It sets an answer apart only if the other values come before.
    first = next(place for place, claim in enumerate(claims) if claim is standing[0])
    later_values = _values(claims[first:]) - _values(standing)
    marked = {claim.form: claim for claim in standing if claim.mark}
    is_marked = any(claim.corrects for claim in standing) or any(
        not _is_listed([*standing, claim], claims) for claim in list(marked.values())[-_MOST_FORMS:]
    )
    return is_marked and len(later_values) < _FEWEST_OTHER_ENTRIES


def _is_listed(standing: list[Claim], claims: list[Claim]) -> bool:
    """Whether the answer is just one of several entries of the same form."""
    values = _values(standing)
    alike = [claim for claim in claims if claim.form == standing[-1].form and not claim.denied]
    return len(_values(alike) - values) >= _FEWEST_OTHER_ENTRIES


def _values(claims: list[Claim]) -> set[str]:
    return {mention.value for claim in claims for mention in claim.mentions}
