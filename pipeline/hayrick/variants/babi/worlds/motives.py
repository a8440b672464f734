"""People who feel a need, go where it is met and fetch what meets it: qa20."""

from hayrick.text.randomness import Rng
from hayrick.variants.babi.worlds.scene import Scene, which_question
from hayrick.variants.babi.worlds.words import GET_VERBS, move_clause

_PEOPLE = ("Antoine", "Jason", "Sumit", "Yann")
_REMEDIES = {
    "hungry": ("kitchen", "apple"),
    "thirsty": ("kitchen", "milk"),
    "tired": ("bedroom", "pajamas"),
    "bored": ("garden", "football"),
}
_STATES = tuple(_REMEDIES)
_ROOMS = ("kitchen", "bedroom", "garden")


def motives(rng: Rng, length: int) -> Scene:
    # There is one of each object, so each fact past the states and the moves needs one more distinct state.
    states = rng.sample(_STATES, max(length - 2 * len(_PEOPLE), 0))
    states += [rng.choice(_STATES) for _ in _PEOPLE[len(states) :]]
    state_of = dict(zip(rng.shuffled(_PEOPLE), states, strict=True))
    facts: list[str] = []
    felt_at: dict[str, int] = {}
    arrived: set[str] = set()
    met_states: set[str] = set()
    open_question: dict[str, tuple[str, str]] = {}
    while len(facts) < length:
        person = rng.choice([one for one in _PEOPLE if one not in arrived or state_of[one] not in met_states])
        state = state_of[person]
        room, item = _REMEDIES[state]
        if person not in felt_at:
            felt_at[person] = len(facts)
            facts.append(f"{person} is {state}.")
            open_question[person] = (f"Where will {person.lower()} go?", room)
        elif person not in arrived:
            arrived.add(person)
            facts.append(f"{move_clause(rng, person, room)}.")
            del open_question[person]
            if room == "kitchen":  # Any other room, and any object, would tell the state without the story.
                open_question[person] = (f"Why did {person.lower()} go to the {room}?", state)
        else:
            met_states.add(state)
            facts.append(f"{person} {rng.choice(GET_VERBS)} the {item} there.")
    questions = [
        which_question(facts, text, answer, (felt_at[person],), _ROOMS if answer in _ROOMS else _STATES)
        for person, (text, answer) in open_question.items()
    ]
    return Scene(facts, questions)
