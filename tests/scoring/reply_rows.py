"""Rows as the variants make them, for replies that were written by a model for these tests."""

from hayrick.variants.babi.answers import aliases_of, rivals_of


def row(scorer, question, target, rivals=(), prefix="Answer:", aliases=(), **details):
    return {
        "scorer": scorer,
        "question": question,
        "answer_prefix": prefix,
        "target": target.split("|"),
        "aliases": list(aliases),
        "rivals": list(rivals),
        "details": details,
    }


def babi(qa, question, gold):
    target = gold.split("|")
    return row("labels", question, gold, rivals_of(qa, question, target), aliases=map(aliases_of, target))


KEY, FIRST, SECOND, LAST = (f"{digit * 8}-1c2d-4e3f-8a9b-0c1d2e3f4a5b" for digit in "abcd")
OTHERS = ["1234567", "7654321", "UNANSWERABLE"]
ROWS = {
    "city": row("numbers", "What is the special magic Oslo number?", "4821937", OTHERS, city="Oslo"),
    "vault": row(
        "numbers", "What is the vault code for Lima?", "4821937", prefix="The vault code for Lima is"
    ),
    "door": row("numbers", "What is the code of the red door?", "4821937", OTHERS),
    "russian": row(
        "numbers", "Какое особое магическое число у города Москва?", "4821937", OTHERS, city="Москва"
    ),
    "chinese": row("numbers", "北京的特殊魔法数字是多少？", "4821937", OTHERS, city="北京"),
    "passkey": row("numbers", "What is the pass key?", "34543", ["8542", "23317"], digits=[1, 5]),
    "line": row(
        "numbers",
        "Tell me what is the <REGISTER_CONTENT> in line torpid-kid? I need the number.",
        "2416",
        key="torpid-kid",
        digits=[1, 5],
    ),
    "numbered": row(
        "numbers", "Go to line 18 and report only REGISTER_CONTENT", "30533", line=18, digits=[1, 5]
    ),
    "pair": row(
        "numbers",
        "What are the special magic numbers for Paris and Rome?",
        "1111111|2222222",
        ["3333333"],
        keys=["Paris", "Rome"],
        numbers={"Paris": "1111111", "Rome": "2222222", "Cairo": "3333333"},
    ),
    "absent": row(
        "absent",
        "What is the special magic Oslo number?",
        "UNANSWERABLE",
        ["1234567"],
        city="Oslo",
        digits=[7, 7],
    ),
    "date": row("items", "What is the magic date of Oslo?", "März:07", aliases=[["März: 07"]], shape="date"),
    "money": row("items", "What is the revenue summary of Oslo?", "$7.84m_$1.78m_23%", shape="money"),
    "chain": row(
        "items", f"What is the value associated with {KEY}?", LAST, [FIRST, SECOND], key=KEY, shape="uuid"
    ),
    "value": row("items", f'Key: "{KEY}"', LAST, key=KEY, shape="uuid"),
    "variables": row(
        "items",
        "Find all variables that are assigned the value 88680 in the text above.",
        "LSVOS|ECFSZ|JZTRM",
        ["QGKNC", "HWCPG"],
        value=88680,
    ),
    "words": row("listed", "What are the 3 most common words in the above list?", "otter|lamp|fig"),
    "stars": row("counts", "List the correct number of ★ for each count.", "87|67|37", ["88", "68", "38"]),
    "fact": row("keywords", "What is the favourite fruit of Captain Ives?", "quince", ["mango", "plum"]),
    "park": row("keywords", "What is the best thing to do in San Francisco?", "sandwich|Dolores Park"),
    "where": babi(1, "Where is Mary?", "office"),
    "object": babi(2, "Where is the apple?", "office"),
    "before": babi(3, "Where was the apple before the bathroom?", "garden"),
    "west": babi(4, "What is west of the bedroom?", "garden"),
    "east": babi(4, "What is the bedroom east of?", "garden"),
    "giver": babi(5, "Who gave the milk?", "Mary"),
    "receiver": babi(5, "Who received the milk?", "Bill"),
    "whom": babi(5, "Who did Mary give the milk to?", "Bill"),
    "no": babi(6, "Is Sandra in the kitchen?", "no"),
    "yes": babi(6, "Is Sandra in the kitchen?", "yes"),
    "count": babi(7, "How many objects is Mary carrying?", "one"),
    "carrying": babi(8, "What is Mary carrying?", "milk|apple"),
    "empty": babi(8, "What is Mary carrying?", "nothing"),
    "fear": babi(15, "What is emily afraid of?", "wolf"),
    "colour": babi(16, "What color is Brian?", "white"),
    "path": babi(19, "How do you go from the garden to the kitchen?", "s,e"),
}
