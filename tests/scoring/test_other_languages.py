"""Replies in Russian and Chinese. They and their scores are model-written."""

import pytest

from hayrick.scoring import score
from hayrick.scoring.reader.marks import has_mark
from scoring.reply_rows import ROWS, row

GOLD, RIVAL = "4821937", "1234567"
MARKED = [
    *("Ответ: {}", "**Ответ:** {}", "**Ответ**: {}.", "Ответ: **{}**", "ОТВЕТ: «{}»", "Ответ:\n{}"),
    *("Итоговый ответ: {}", "**Окончательный ответ: {}**", "### Ответ\n\n{}"),
    *("答案：{}", "答案:{}。", "**答案：** {}", "**答案**：{}", "答案：**{}**", "答案：“{}”", "答案：\n{}"),
    *("最终答案：{}", "答案是：{}", "答：{}", "【答案】{}", "### 最终答案\n\n{}"),
]
SAID = [
    *("Ответ — {}.", "Правильный ответ - {}", "Ответом будет {}.", "Итоговый ответ — **{}**."),
    *("答案是{}。", "所以答案是 **{}**。", "答案为{}", "最终答案是{}！", "答案应该是{}。"),
]
NODES = ["0a1b2c3d4e", "9f8e7d6c5b"]
KINDS = {
    "number": (ROWS["russian"], GOLD, RIVAL),
    "count": (row("one_count", "有多少条记录的类别是动物？", "17"), "17", "23"),
    "name": (row("full_name", "Кто предок?", "Анна Белова", ["Олег Зимин"]), "Анна Белова", "Олег Зимин"),
    "han_name": (row("full_name", "祖先是谁？", "王明华", ["李秀英"]), "王明华", "李秀英"),
    "nodes": (row("node_list", "找出父节点。", "|".join(NODES)), "、".join(NODES), "[1111111aaa]"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_answer_line_outranks_the_working(kind):
    asked, gold, rival = KINDS[kind]
    for line in MARKED + SAID:
        working = f"{rival}\n{gold}\n\n"
        assert score(asked, working + line.format(gold)) == 1, line
        assert score(asked, working + line.format(rival)) == 0, line


def test_a_label_is_a_mark():
    assert [line for line in MARKED if not has_mark(line.format(GOLD))] == []


def test_full_width_digits_are_digits():
    assert score(ROWS["chinese"], "答案：４８２１９３７") == 1


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("city", "There is no number {} in the text."),
        ("russian", "В тексте нет числа {}"),
        ("russian", "В тексте нет такого числа, как нет и {}."),
        ("russian", "Числа {} в тексте нет."),
        ("russian", "Число {} в этом тексте не встречается."),
        ("russian", "Число **{}** отсутствует."),
        ("russian", "В тексте отсутствует число {}."),
        ("russian", "Я не нашёл в тексте числа {}."),
        ("russian", "Мне не удалось найти число {}."),
        ("russian", "Текст не содержит числа {}."),
        ("russian", "Это не {}."),
        ("russian", "{} — неверный ответ."),
        ("chinese", "文中没有数字{}。"),
        ("chinese", "文本中没有提到 {} 这个数字。"),
        ("chinese", "我未能在文中找到{}。"),
        ("chinese", "找不到{}"),
        ("chinese", "文中不存在{}。"),
        ("chinese", "{}不在文中。"),
        ("chinese", "数字{}在文中并未出现。"),
        ("chinese", "{}没有在文中出现。"),
        ("chinese", "答案不是{}。"),
        ("chinese", "{}是错误的。"),
    ],
)
def test_a_denied_value_is_not_offered(name, reply):
    assert score(ROWS[name], reply.format(GOLD)) == 0
    assert score(ROWS[name], f"{reply.format(RIVAL)}\n{GOLD}") == 1


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("russian", "Нет, это {}."),
        ("russian", "Нет сомнений что это {}."),
        ("russian", "Это не 1234567, а {}."),
        ("russian", "Это {}, других чисел в тексте нет."),
        ("russian", "Других чисел нет — только {}."),
        ("chinese", "不是1234567而是{}。"),
        ("chinese", "没错就是{}。"),
        ("chinese", "是{}，文中没有别的数字。"),
        ("chinese", "没有别的数字只有{}。"),
    ],
)
def test_a_denial_of_something_else_leaves_the_answer(name, reply):
    assert score(ROWS[name], reply.format(GOLD)) == 1


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("共有17条记录。", 1),
        ("在80条记录中，有17条。", 1),
        ("至少17条。", 0),
        ("17 из 80 записей.", 1),
        ("Более 17.", 0),
    ],
)
def test_counts(reply, expected):
    assert score(KINDS["count"][0], reply) == expected


@pytest.mark.parametrize(
    "reply", ["Ответ: []", "Ответ: пустой список", "答案：［］", "答案：【】", "该节点没有父节点。"]
)
def test_an_empty_list(reply):
    assert score({"scorer": "node_list", "target": []}, reply) == 1
    assert score(KINDS["nodes"][0], reply) == 0
