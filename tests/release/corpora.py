"""The made-up corpora that pinned rows are built on. Changing one changes the pins."""

from support import made_up_prose


def _of_length(characters, ending):
    """One sentence of exactly so many characters."""
    return ("Long " + "and winding road " * 400)[: characters - 2] + "x" + ending


def _awkward():
    """Sentences on both sides of each limit of the splitter, run-ons, abbreviations and wrapped lines."""
    limits = [_of_length(size, ".") for size in (5999, 6000, 6001)]
    limits += [_of_length(size, "y") for size in (239, 240, 241, 399, 400, 401, 481, 2000)]
    odd = [
        "Mr. Hale met Dr. Ash, Gen. Oak and Col. Elm at St. Ives, i.e. at home. They spoke of 4,821 sheep.",
        "A well-\nknown line was\nwrapped here--\nand there. The cafe\u0301 was shut.",
        *(f"{'w' * size} ends here and then it goes on " * 14 for size in (29, 30, 31)),
    ]
    plain = made_up_prose(1200).split("\n\n")
    for place, paragraph in enumerate([*limits, *odd]):
        plain.insert(9 * place, paragraph)
    return "\n\n".join(plain)


CORPORA = {
    "plain": lambda: made_up_prose(900),
    "small": lambda: made_up_prose(40),
    "awkward": _awkward,
    "ru": lambda: made_up_prose(
        900, "река тихо несла свои воды мимо старой мельницы и ёлок, а люди шли домой"
    ),
    "zh": lambda: made_up_prose(
        900, "河水 静静 流过 古老的 村庄 人们 回家 吃饭 ，然后 看 月亮 𠮷", stop="。", space=""
    ),
}
