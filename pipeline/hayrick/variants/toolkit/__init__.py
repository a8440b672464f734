"""The helpers that variants are written with. docs/variants.md lists them."""

from hayrick.errors import RecipeError
from hayrick.files import canonical_json, hash_value
from hayrick.text.decoding import UNSPACED
from hayrick.text.index import Sentences
from hayrick.text.questions import Document, Question, QuestionFile, read_questions
from hayrick.text.randomness import Ints, Orders, Rng
from hayrick.text.searching import places_of
from hayrick.text.tables import TableRow, read_table
from hayrick.text.templates import any_of, fill, fill_around, find_all, longest_literal, parse
from hayrick.text.words import CITIES, adjectives, nouns, other_nouns, single_words, verbs
from hayrick.variants.draft import ANSWER_REQUEST
from hayrick.variants.toolkit import pools
from hayrick.variants.toolkit.absence import (
    ABSENT_ANSWER,
    ABSENT_INSTRUCTION,
    Absence,
    AbsentInstruction,
    Share,
)
from hayrick.variants.toolkit.data_tables import data_table
from hayrick.variants.toolkit.drafting import (
    NOISE,
    Names,
    check_placeholders,
    draw_numbers,
    in_turn,
    is_harmless,
    mark_first,
    opening_of,
    repeated_line,
)
from hayrick.variants.toolkit.guessing import (
    COUNTING_RULES,
    NO_DISTRACTORS,
    counts_by_place,
    lines_by_place,
    offered,
    pattern_of,
    read_needles,
)
from hayrick.variants.toolkit.near_misses import (
    MOST_NEAR_KEYS,
    MOST_NEAR_UUIDS,
    KeyKind,
    family,
    near_ids,
    near_keys,
    near_uuids,
    word_family,
)
from hayrick.variants.toolkit.placing import depths_of, scattered
from hayrick.variants.toolkit.solving import (
    DIGITS,
    UUID,
    WORD,
    between,
    count_whole,
    folded_for,
    known_or_new,
    most_frequent,
    read_question,
    refuse_leak,
    refuse_whole_leak,
    the_one,
    without_spans,
)
from hayrick.variants.toolkit.solving_lines import any_key, solve_line

__all__ = [
    "ABSENT_ANSWER",
    "ABSENT_INSTRUCTION",
    "ANSWER_REQUEST",
    "CITIES",
    "COUNTING_RULES",
    "DIGITS",
    "MOST_NEAR_KEYS",
    "MOST_NEAR_UUIDS",
    "NOISE",
    "NO_DISTRACTORS",
    "UNSPACED",
    "UUID",
    "WORD",
    "Absence",
    "AbsentInstruction",
    "Document",
    "Ints",
    "KeyKind",
    "Names",
    "Orders",
    "Question",
    "QuestionFile",
    "RecipeError",
    "Rng",
    "Sentences",
    "Share",
    "TableRow",
    "adjectives",
    "any_key",
    "any_of",
    "between",
    "canonical_json",
    "check_placeholders",
    "count_whole",
    "counts_by_place",
    "data_table",
    "depths_of",
    "draw_numbers",
    "family",
    "fill",
    "fill_around",
    "find_all",
    "folded_for",
    "hash_value",
    "in_turn",
    "is_harmless",
    "known_or_new",
    "lines_by_place",
    "longest_literal",
    "mark_first",
    "most_frequent",
    "near_ids",
    "near_keys",
    "near_uuids",
    "nouns",
    "offered",
    "opening_of",
    "other_nouns",
    "parse",
    "pattern_of",
    "places_of",
    "pools",
    "read_needles",
    "read_question",
    "read_questions",
    "read_table",
    "refuse_leak",
    "refuse_whole_leak",
    "repeated_line",
    "scattered",
    "single_words",
    "solve_line",
    "the_one",
    "verbs",
    "without_spans",
    "word_family",
]
