"""Our instruction, worked examples and answer format for each task.

The examples' names and places are not those of the stories, so that a model cannot mistake them for facts.
"""

from typing import NamedTuple


class Texts(NamedTuple):
    rule: str
    answer_format: str
    examples: tuple[str, ...]
    """Each is facts, question and answer, parted by bars."""

    @property
    def answer_form(self) -> str:
        """What `answer_format` asks for, such as "one word: the place"."""
        return self.answer_format.removeprefix("Reply with ").removesuffix(".").replace("or with ", "or ")


OPENING = "A few short facts are scattered through the unrelated text below. Answer from those facts alone."

_MOVES = "They are in time order, and a person's latest location is the one that counts."
_CARRYING = "They are in time order. An object moves with whoever holds it, and stays where it is put down."
_EMPTY_HANDED = "They are in time order, and everyone starts empty-handed."
_PRONOUN = f"{_MOVES} A pronoun refers to the fact just before it."
_PLACE = "Reply with one word: the place."
_YES_NO = "Reply with one word: yes or no."

TEXTS = {
    1: Texts(
        _MOVES,
        _PLACE,
        (
            "Nora went to the attic. Omar moved to the porch. Nora went to the cellar.|Where is Nora?|cellar",
            "Omar travelled to the shed. Nora moved to the porch.|Where is Omar?|shed",
        ),
    ),
    2: Texts(
        f"{_CARRYING} Its latest location is the one that counts.",
        _PLACE,
        (
            "Nora took the lamp there. Nora went to the attic.|Where is the lamp?|attic",
            "Omar got the pen there. Omar went to the shed. Omar dropped the pen. Omar went to the porch."
            "|Where is the pen?|shed",
        ),
    ),
    3: Texts(
        f"{_CARRYING} If it came to a place more than once, the latest time counts.",
        _PLACE,
        (
            "Nora got the lamp. Nora went to the attic. Nora moved to the shed."
            "|Where was the lamp before the shed?|attic",
            "Omar went to the porch. Omar took the pen. Omar went to the cellar."
            "|Where was the pen before the cellar?|porch",
        ),
    ),
    4: Texts(
        "They say which places lie next to each other, and in which direction.",
        _PLACE,
        (
            "The attic is north of the shed. The shed is north of the porch."
            "|What is south of the shed?|porch",
            "The cellar is east of the porch. The shed is west of the porch.|What is the porch east of?|shed",
        ),
    ),
    5: Texts(
        "They are in time order. If several handovers fit the question, the latest one counts.",
        "Reply with one word: the person or the object.",
        (
            "Nora got the lamp there. Nora handed the lamp to Omar.|Who received the lamp?|Omar",
            "Omar took the pen there. Omar gave the pen to Ida.|What did Omar give to Ida?|pen",
        ),
    ),
    6: Texts(
        _MOVES,
        _YES_NO,
        (
            "Nora went to the attic. Nora moved to the shed.|Is Nora in the attic?|no",
            "Omar went to the porch. Nora went to the cellar.|Is Omar in the porch?|yes",
        ),
    ),
    7: Texts(
        _EMPTY_HANDED,
        "Reply with one word: none, one, two or three.",
        (
            "Nora got the lamp there. Nora took the pen there.|How many objects is Nora carrying?|two",
            "Omar took the pen there. Omar gave the pen to Ida.|How many objects is Omar carrying?|none",
        ),
    ),
    8: Texts(
        _EMPTY_HANDED,
        "Reply with the objects, separated by commas, or with the word nothing.",
        (
            "Nora got the lamp there. Nora took the pen there.|What is Nora carrying?|lamp,pen",
            "Omar took the cup there. Omar dropped the cup.|What is Omar carrying?|nothing",
        ),
    ),
    9: Texts(
        "They are in time order, and the latest statement about a person is the one that counts.",
        _YES_NO,
        (
            "Nora is in the attic. Nora is no longer in the attic.|Is Nora in the attic?|no",
            "Omar is not in the shed. Omar went to the cellar.|Is Omar in the cellar?|yes",
        ),
    ),
    10: Texts(
        "They are in time order, and the latest statement about a person is the one that counts.",
        "Reply with one word: yes, no or maybe.",
        (
            "Nora is either in the attic or the shed.|Is Nora in the shed?|maybe",
            "Omar is either in the attic or the shed.|Is Omar in the cellar?|no",
            "Ida is in the shed. Ida went to the attic.|Is Ida in the attic?|yes",
        ),
    ),
    11: Texts(
        _PRONOUN,
        _PLACE,
        (
            "Nora went to the attic. Then she moved to the shed.|Where is Nora?|shed",
            "Omar went to the shed. Afterwards he went to the porch. Nora went to the attic."
            "|Where is Omar?|porch",
        ),
    ),
    12: Texts(
        _MOVES,
        _PLACE,
        (
            "Nora and Omar went to the attic. Omar and Ida moved to the shed.|Where is Nora?|attic",
            "Ida and Omar went to the porch. Nora and Ida went to the cellar.|Where is Ida?|cellar",
        ),
    ),
    13: Texts(
        _PRONOUN,
        _PLACE,
        (
            "Nora and Omar went to the attic. Then they moved to the shed.|Where is Omar?|shed",
            "Ida and Nora went to the shed. After that they went to the porch. "
            "Omar and Nora went to the attic.|Where is Ida?|porch",
        ),
    ),
    14: Texts(
        "Each says when it happened: yesterday, this morning, this afternoon or this evening. "
        "If a person came to a place more than once, the latest time counts.",
        _PLACE,
        (
            "This evening Nora went to the attic. Nora moved to the shed yesterday."
            "|Where was Nora before the attic?|shed",
            "Omar went to the porch this morning. This afternoon Omar went to the cellar."
            "|Where was Omar before the cellar?|porch",
        ),
    ),
    15: Texts(
        "They say what kind of animal each individual is, and what each kind is afraid of.",
        "Reply with one word: the kind of animal, in the singular.",
        (
            "Goats are afraid of bears. Nora is a goat.|What is nora afraid of?|bear",
            "Omar is a duck. Bears are afraid of ducks. Ducks are afraid of goats."
            "|What is omar afraid of?|goat",
        ),
    ),
    16: Texts(
        "Animals of the same kind have the same color.",
        "Reply with one word: the color.",
        (
            "Nora is a goat. Nora is brown. Omar is a goat.|What color is Omar?|brown",
            "Ida is a duck. Omar is black. Omar is a duck.|What color is Ida?|black",
        ),
    ),
    17: Texts(
        "Each puts a shape one step from another on a grid. A shape is above, below, left or right of "
        "another if it lies further that way, whatever its place on the other axis.",
        _YES_NO,
        (
            "The star is above the ring. The cross is to the left of the ring."
            "|Is the cross below the star?|yes",
            "The ring is below the cross. The star is below the ring.|Is the star above the cross?|no",
        ),
    ),
    18: Texts(
        "They compare sizes: a thing fits inside anything that is bigger.",
        _YES_NO,
        (
            "The cup fits inside the pot. The barrel is bigger than the pot."
            "|Does the cup fit in the barrel?|yes",
            "The pot is bigger than the cup. The pot fits inside the tub.|Is the cup bigger than the tub?|no",
        ),
    ),
    19: Texts(
        "They say which places lie next to each other, and in which direction.",
        "Reply with two steps, each n, s, e or w, separated by a comma.",
        (
            "The attic is north of the shed. The porch is east of the attic."
            "|How do you go from the shed to the porch?|n,e",
            "The shed is east of the cellar. The cellar is north of the porch."
            "|How do you go from the shed to the porch?|w,s",
        ),
    ),
    20: Texts(
        "The hungry go to the kitchen for the apple, the thirsty to the kitchen for the milk, the tired to "
        "the bedroom for the pajamas, and the bored to the garden for the football.",
        "Reply with one word: the place, or how the person feels.",
        (
            "Nora is tired.|Where will nora go?|bedroom",
            "Omar is thirsty. Omar went to the kitchen.|Why did omar go to the kitchen?|thirsty",
        ),
    ),
}

TITLES = (
    *("Single supporting fact", "Two supporting facts", "Three supporting facts", "Two-argument relations"),
    *("Three-argument relations", "Yes/no questions", "Counting", "Lists and sets", "Simple negation"),
    *("Indefinite knowledge", "Basic coreference", "Conjunction", "Compound coreference", "Time reasoning"),
    *("Basic deduction", "Basic induction", "Positional reasoning", "Size reasoning", "Path finding"),
    "Agents' motivations",
)
