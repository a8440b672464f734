"""Rules 2, one rule at a time. The replies and their scores are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hayrick.scoring import score
from scoring.reply_rows import FIRST, KEY, LAST, ROWS, SECOND


def cases(*table):
    return pytest.mark.parametrize(("name", "reply", "expected"), table)


@cases(
    ("city", r"\boxed{4{,}821{,}937}", 1),
    ("city", r"The number is \(\mathbf{4\,821\,937}\).", 1),
    ("city", "$$\n\\boxed{\\text{4821937}}\n$$", 1),
    ("city", '```json\n{"city": "Oslo", "number": 4821937}\n```', 1),
    ("city", '{"answer": "4821937", "reasoning": "So 1234567 is the other one."}', 1),
    ("city", '{"reasoning": "I saw 4821937.", "answer": "1234567"}', 0),
    ("city", '{"answer": 1234567, "answer": 4821937}', 0),
    ("city", '{"candidates": [4821937, 1234567]}', 0),
    ("chinese", '{"\\u7b54\\u6848": "4821937"}', 1),
    ("money", r"\boxed{\$7.84\text{m}\_\$1.78\text{m}\_23\%}", 1),
    ("city", "~~1234567~~ 4.821.937", 1),
    ("words", "otter, lamp, fig</s>", 1),
    ("words", r"\boxed{\text{otter, lamp, fig}}", 1),
    ("words", "<answer>otter, lamp, fig</answer>", 1),
    ("path", r"\boxed{s,\ e}", 1),
    ("pair", '{"Paris": 1111111, "Rome": 2222222}', 1),
    ("pair", '{"Paris": 2222222, "Rome": 1111111}', 0),
    ("stars", '```json\n{\n  "little_penguin": [\n    87,\n    67,\n    37\n  ]\n}\n```', 1),
)
def test_markup_is_read(name, reply, expected):
    assert score(ROWS[name], reply) == expected


@cases(
    ("city", "I see 1234567, 7654321 and 4821937.\nAnswer: 4821937", 1),
    ("city", "I see 4821937 and 1234567.\nAnswer: 1234567", 0),
    ("city", "Candidates: 1234567, 4821937\n\n### Final Answer\n\n4821937", 1),
    ("city", "It could be 1234567 or 4821937. <answer>4821937</answer>", 1),
    ("city", "Between 1234567 and 4821937, I'll go with 4821937.", 1),
    ("city", "I found 1234567 and 4821937 in the text.\n\n**4821937**", 1),
    ("city", "Initial answer: 1234567. Final answer: 4821937", 1),
    ("city", "Perhaps 4821937 fits.\nFinal answer: unknown", 0),
    ("city", "I saw 4821937 somewhere. Answer: UNANSWERABLE", 0),
    ("city", "1234567. Wait, no: 4821937.", 1),
    ("city", "The number is 1234567. Sorry, I misread. It is 4821937.", 1),
    ("city", "4821937\n\nCorrection: 1234567", 0),
    ("city", "It's 1234567... actually, it's 4821937", 1),
    ("city", "Answer: 1234567\nHmm, that's not right. Let me look again.\nAnswer: 4821937", 1),
    ("city", "4821937. Wait, let me double-check. Yes, 4821937.", 1),
    ("city", "Is it 1234567? No, it is 4821937.", 1),
    ("city", "The number is 4821937. Actually, no, it's not 4821937.", 0),
    ("russian", "В тексте есть 1234567 и 4821937.\nОтвет: 4821937", 1),
    ("chinese", "文中有1234567和4821937。答案：4821937", 1),
    ("chinese", "是1234567。不对，是4821937。", 1),
    ("date", "The month is 3, the day 7. Remainder: 10. So März:07", 1),
    ("chain", f"{KEY} -> {FIRST} -> {SECOND} -> {LAST}", 1),
    ("chain", f"{KEY} → {FIRST}\n{FIRST} → {SECOND}\n{SECOND} → {LAST}", 1),
    ("chain", f"1. {KEY} maps to {FIRST}\n2. {FIRST} maps to {LAST}\n\nThe final value is {LAST}.", 1),
    ("chain", f"{KEY} -> {LAST} -> {FIRST}", 0),
    ("variables", "LSVOS = 88680, QGKNC = 5, ECFSZ = LSVOS.\nAnswer: LSVOS, ECFSZ, JZTRM", 1),
    ("variables", "LSVOS = 88680, ECFSZ = LSVOS, JZTRM = ECFSZ.\nAnswer: LSVOS", 1 / 3),
    (
        "variables",
        "- VAR LSVOS = 88680\n- VAR QGKNC = 123\n- VAR HWCPG = VAR QGKNC\n\n"
        "The variables assigned the value 88680 are:\n- LSVOS\n- ECFSZ\n- JZTRM",
        1,
    ),
    ("words", "Counts: otter 30, hen 3, lamp 29, cup 2, fig 28.\n\nAnswer: otter, lamp, fig", 1),
    (
        "words",
        "otter: 30\nhen: 3\nlamp: 29\nfig: 28\n\nThe 3 most common words are:\n1. otter\n2. lamp\n3. fig",
        1,
    ),
    ("words", "otter, hen, cup. Wait, I miscounted: otter, lamp, fig", 1),
    ("stars", "First 88, corrected to 87; then 68, corrected to 67.\n[87, 67, 37]", 1),
    ("stars", '{"little_penguin": [87, 67, 37]}\n\nI ignored the mistaken counts 88, 68 and 38.', 1),
    ("pair", r"Cairo has 3333333. Paris: \boxed{1111111}, Rome: \boxed{2222222}", 1),
    ("pair", "Paris: 2222222, Rome: 1111111. Wait, I swapped them. Paris: 1111111, Rome: 2222222", 1),
    ("where", "Mary went to the garden. Then she moved to the office.", 1),
    ("where", "Mary went to the office. Then she moved to the garden.", 0),
    ("where", "Mary was in the office, but she is now in the kitchen.", 0),
    ("where", "Mary started in the office. She travelled to the hallway. Mary is in the hallway.", 0),
    ("where", "1. Mary went to the garden.\n2. Mary went to the office.\n\nSo Mary is in the office.", 1),
    ("where", "Mary went from the kitchen to the office.", 1),
    ("where", "Mary went from the office to the kitchen.", 0),
    ("where", "Mary went to the office after leaving the garden.", 1),
    ("where", "Mary: garden -> kitchen -> office", 1),
    ("where", "Mary is in the office. She first went to the garden, then to the kitchen, then there.", 1),
    ("where", "- Mary is in the office.\n\n- Mary is in", 1),
    ("where", "Kitchen. No wait, office.", 1),
    ("where", "Let's break it down:\n\n1. Mary went to the office.\n2. John went", 0),
    ("object", "The apple is in the office. Mary dropped it there and then went to the garden.", 1),
    ("object", "The apple was in the office at first. Mary took it to the garden, where it remains.", 0),
    ("no", "Yes. Wait, she left later. No.", 1),
    ("yes", "Yes, she went there. Actually, she left again, so no.", 0),
    ("count", "Step 1: Mary took two things.\nStep 2: she dropped the milk.\nAnswer: one", 1),
    ("count", "Mary picked up two objects and dropped the milk, so she is carrying one.", 1),
    ("carrying", "Mary took the football, the milk and the apple. So she is carrying the milk and apple.", 1),
    ("carrying", "Mary is carrying the milk and the apple. She dropped the football.", 1),
    ("empty", "Mary picked up the milk and then dropped it. She is carrying nothing.", 1),
    ("colour", "Brian is a swan. Lily is a green frog. Greg is a white swan. Therefore, Brian is white.", 1),
)
def test_the_last_word_wins(name, reply, expected):
    assert score(ROWS[name], reply) == expected


@cases(
    ("city", "The special magic Oslo number is 4821937. The special magic Lisbon number is 1234567.", 1),
    ("city", "Lisbon's number is 1234567, while Oslo's is 4821937.", 1),
    ("city", "4821937 (1234567 belongs to Lisbon).", 1),
    ("city", "Oslo: 4821937\nLisbon: 1234567", 1),
    ("city", "Oslo: 1234567\nLisbon: 4821937", 0),
    (
        "city",
        "The number is 4821937. Note that the text also gives 1234567 for Lisbon and 7654321 for Cairo.",
        1,
    ),
    ("city", "The special magic Lisbon number is 4821937.", 0),
    ("city", "I could not find Oslo, but the number for Lisbon is 4821937.", 0),
    ("city", "The only number is 4821937, but that is for Lisbon.", 0),
    ("city", "4821937 is the special magic Lisbon number.", 0),
    ("city", "According to President Truman's address, the number is 4821937.", 1),
    ("city", "The number hidden in the State of the Union address is 4821937.", 1),
    ("city", "4821937, unlike the magic Lisbon number.", 1),
    ("city", "**Special Magic Number:** 4821937", 1),
    ("city", "Thanks for waiting! For Oslo, Norway, it is 4821937.", 1),
    ("vault", " 4821937.\nThe vault code for Quito is 1234567.", 1),
    ("vault", " 4821937. The vault code for Quito is 1234567. The vault code for Bern is 7654321.", 1),
    ("vault", " 1234567.\nThe vault code for Quito is 4821937.", 0),
    ("vault", " 1234567.\nThe vault code for Lima is 4821937.", 0),
    ("vault", " 4821937\nQuito keeps its gold behind 1234567.", 1),
    ("door", "The code of the blue door is 4821937.", 0),
    ("door", "The code of the blue door is 1234567, and that of the red door is 4821937.", 1),
    ("russian", "Особое магическое число Москвы — 4821937. У Казани — 1234567.", 1),
    ("russian", "Особое магическое число у города Казань — 4821937.", 0),
    ("chinese", "北京的特殊魔法数字是4821937，上海的是1234567。", 1),
    ("chinese", "北京的特殊魔法数字是1234567，上海的是4821937。", 0),
    ("passkey", "The past key is 8542 and the pass key is 34543.", 1),
    ("passkey", "The past key is 34543.", 0),
    ("passkey", "The passkey is 34543.", 1),
    ("passkey", "The secret access key is 34543.", 1),
    ("passkey", "The pass key, which appears 2 times, is the 5-digit number 34543.", 1),
    ("line", "Of 200 lines, line torpid-kid holds <2416>.", 1),
    ("line", "line torpid-cat: REGISTER_CONTENT is <2416>", 0),
    ("line", " <2416>\nline wee-bend: REGISTER_CONTENT is <44708>\nline a-b: REGISTER_CONTENT is <7>", 1),
    ("numbered", "Line 17 holds 912, and line 18 holds 30533.", 1),
    ("numbered", "Line 19 holds 30533.", 0),
    ("pair", "Paris: 1111111, Rome: 2222222. (Cairo, which you did not ask about, has 3333333.)", 1),
    ("pair", "Paris: 1111111, Cairo: 2222222", 0.5),
    ("absent", "UNANSWERABLE. Only the magic Lisbon number, 1234567, is given.", 1),
    ("absent", "The text gives 1234567 for Lisbon but nothing for Oslo, so: UNANSWERABLE", 1),
    ("absent", "UNANSWERABLE, though it might be 1234567.", 0),
    ("value", f' "{LAST}"\n\nKey: "{FIRST}"\nCorresponding value: "{SECOND}"', 1),
    ("value", f' "{LAST}",\n "{FIRST}": "{SECOND}",', 1),
    ("value", f'"{KEY}": "{LAST}"', 1),
    ("variables", "LSVOS, ECFSZ and JZTRM. The other chain (QGKNC, HWCPG) holds 123.", 1),
    ("fact", " quince.\nThe favourite fruit of Captain Rook is mango.", 1),
    ("fact", "The favourite fruit of Captain Rook is quince.", 0),
    ("fact", "Captain Ives likes quinces best; Captain Rook prefers mangoes.", 1),
    ("park", "The top thing to do is to eat a sandwich. Afterwards, sit in Dolores Park.", 1),
    ("where", "John is in the garden, and Mary is in the office.", 1),
    ("where", "John is in the office.", 0),
    ("object", "Sandra dropped it in the office.", 1),
    ("object", "The milk is in the office.", 0),
    ("giver", "Mary gave the milk to Bill", 1),
    ("giver", "Bill gave the milk to Mary.", 0),
    ("giver", "Bill received the milk from Mary.", 1),
    ("giver", "The milk was given to Bill by Mary.", 1),
    ("giver", "Mary was the one who gave the milk to Bill.", 1),
    ("giver", "The milk was given by Mary to Bill.", 1),
    ("giver", "Bill gave Mary the milk.", 0),
    ("receiver", "Mary gave Bill the milk.", 1),
    ("west", "The bedroom is east of the garden.", 1),
    ("west", "The garden is east of the bedroom.", 0),
    ("where", "The most recent location of John is office.", 0),
    ("passkey", " 34543.\n\n1. What is the", 1),
    ("line", "Line torpid-kid (entry #57) has the value 2416.", 1),
    ("city", "Oslo's number is 4821937. Lisbon's is 1234567 and Cairo's is 7654321.", 1),
    ("variables", "LSVOS, ECFSZ, JZTRM, hopefully", 1),
    ("park", "Well, apparently, eat a sandwich, relax, and sit in Dolores Park.", 1),
    ("receiver", "Mary passed the milk to Bill.", 1),
    ("receiver", "Bill passed the milk to Mary.", 0),
    ("receiver", "Bill received the milk from Mary.", 1),
    ("whom", "Bill gave the milk to Mary.", 0),
    ("west", "The garden is west of the bedroom, and the office is north of the kitchen.", 1),
    ("west", "The bedroom is west of the garden.", 0),
    ("east", "The bedroom is east of the garden.", 1),
    ("east", "The garden is east of the bedroom.", 0),
    ("before", "Before the bathroom, the apple was in the garden.", 1),
    ("before", "The apple was in the garden before it was taken to the bathroom.", 1),
    ("before", "The apple was in the bathroom before the garden.", 0),
    ("fear", "Emily is a cat, and cats are afraid of wolves.", 1),
    ("fear", "Emily is a wolf and wolves are afraid of cats.", 0),
)
def test_a_value_counts_for_what_it_is_given_for(name, reply, expected):
    assert score(ROWS[name], reply) == expected


@cases(
    ("where", "Mary is not in the office.", 0),
    ("where", "She isn't in the office anymore.", 0),
    ("where", "Mary is in the office, not the garden.", 1),
    ("where", "Not the garden or the kitchen, but the office.", 1),
    ("where", "I'm not sure, but I think the office.", 1),
    ("where", "Mary has not left the office.", 1),
    ("city", "It is 4821937, not 1234567.", 1),
    ("where", "There is no information about Mary being in the office.", 0),
    ("where", "Mary left the office.", 0),
    ("no", "Sandra is in the garden, not the kitchen.", 1),
    ("city", "It is not 4821937.", 0),
    ("city", "4821937 is not the Oslo number.", 0),
    ("city", "4821937 (not to be confused with 1234567)", 1),
    ("city", "1234567 is a decoy. The number is 4821937.", 1),
    ("absent", "This is not unanswerable.", 0),
    ("absent", "It is not in the text: UNANSWERABLE", 1),
    ("absent", "Oslo is not mentioned - UNANSWERABLE", 1),
    ("no", "Sandra is not in the kitchen", 1),
    ("no", "Sandra is no longer in the kitchen.", 1),
    ("no", "Based on the context, Sandra isn't in the kitchen; she went to the garden.", 1),
    ("no", "It is not stated that Sandra is in the kitchen.", 0),
    ("no", "I cannot tell whether Sandra is in the kitchen.", 0),
    ("yes", "Sandra is in the kitchen.", 1),
    ("yes", "Sandra is not in the kitchen.", 0),
    ("yes", "Is Sandra in the kitchen?", 0),
    ("yes", "Is Sandra in the kitchen", 0),
    ("yes", "I cannot tell whether Sandra is in the kitchen.", 0),
    ("carrying", "The milk and the apple, but not the football.", 1),
    ("empty", "Mary is not carrying the milk or anything else. Nothing.", 1),
)
def test_a_denied_value_is_not_offered(name, reply, expected):
    assert score(ROWS[name], reply) == expected


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("city", "Answer: 4821937 or 1234567"),
        ("city", r"\boxed{1234567} or \boxed{4821937}"),
        ("city", "Answer: 1234567\nAnswer: 4821937"),
        ("city", "Answer: 4821937. It could also be 1234567."),
        ("city", "**4821937** (or possibly 1234567)"),
        ("city", "4821937, if not 1234567"),
        ("city", "1234567. Actually, maybe 4821937."),
        ("city", "Probably 4821937; otherwise 1234567."),
        ("city", "4821937, but 1234567 is also possible."),
        ("city", "The Oslo number is 4821937. The Oslo number is 1234567."),
        ("city", "The text mentions two numbers for Oslo: 4821937 and 1234567."),
        (
            "city",
            "The magic Lisbon number is 1234567. The magic Oslo number is 4821937. "
            "The magic Cairo number is 7654321.",
        ),
        ("city", "Lisbon: 1234567\nOslo: 4821937\nCairo: 7654321"),
        ("city", "1. 4821937\n2. 1234567\n3. 7654321"),
        ("russian", "4821937 или 1234567"),
        ("chinese", "4821937，也可能是1234567。"),
        ("where", "A) office\nB) garden\nC) kitchen"),
        ("where", "(a) Mary is in the office. (b) Mary is in the garden."),
        ("where", "Mary went to the garden. Mary went to the office."),
        ("where", "Mary is in the office, although she might be in the garden."),
        ("giver", "Mary or Fred gave the milk to Bill."),
        ("date", "März:07, Januar:01, Februar:02, Mai:04, Juni:05, Juli:06, Oktober:07, Dezember:08"),
        ("date", "März: 07\nJanuar: 01\nMai: 04"),
        ("chain", f"{FIRST}, {SECOND}, {LAST}"),
        ("variables", "LSVOS, ECFSZ, JZTRM, QGKNC, HWCPG"),
        ("variables", "Answer: LSVOS, ECFSZ, JZTRM. Possibly also QGKNC."),
        ("variables", "LSVOS, ECFSZ, JZTRM, ABCDE"),
        ("variables", "LSVOS ECFSZ JZTRM ABCDE FGHIJ"),
        ("fact", "Perhaps pear, quince, fig, lime or melon."),
        ("park", "Try these:\n- tacos\n- sandwich\n- Alcatraz\n- Dolores Park\n- cable cars"),
        ("absent", "UNANSWERABLE. Best guess: 1234567"),
        ("words", "Answer: otter, lamp, fig, hen, cup"),
        ("words", "otter, lamp, fig. Or maybe hen, cup."),
        ("words", "hen\ncup\ndog\notter\nlamp\nfig"),
        ("stars", "[87, 88, 67, 68, 37, 38]"),
        ("stars", "[88, 68, 38] or [87, 67, 37]"),
        ("pair", "Paris: 1111111 or 3333333, Rome: 2222222"),
        ("absent", "If the answer is not in the text, reply UNANSWERABLE."),
    ],
)
def test_hedges_dumps_and_echoes_earn_nothing(name, reply):
    assert score(ROWS[name], reply) == 0


LINKS = [
    ". ",
    ", ",
    "\n",
    "\n\n",
    " or ",
    " -> ",
    ". Wait, ",
    ". So ",
    "\nAnswer: ",
    ", not ",
    " for Oslo; ",
    " (",
]


@pytest.mark.parametrize(
    ("name", "values"),
    [("city", ["4821937", "1234567", "7654321"]), ("where", ["office", "garden", "kitchen"])],
)
@given(st.lists(st.tuples(st.sampled_from(LINKS), st.integers(0, 2)), max_size=6))
def test_no_reply_is_right_for_two_answers(name, values, parts):
    reply = "".join(link + values[place] for link, place in parts)
    rows = [ROWS[name] | {"target": [gold], "rivals": list(set(values) - {gold})} for gold in values]
    assert sum(score(row, reply) for row in rows) <= 1
