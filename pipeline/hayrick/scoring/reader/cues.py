"""The words by which a reply is read. They are those of ordinary English, with some Russian and Chinese.

All patterns apply to case-folded text.
"""

import re

from hayrick.scoring.lazy import regex
from hayrick.scoring.reader.markup import BOX

HAN = "\u2e80-\u9fff"
# A key such as "abaft-neologism" is one word, and so is each Chinese character.
WORD = regex(rf"[{HAN}]|[^\W_{HAN}]++(?:-[^\W_{HAN}]++)*+")
LETTER = rf"[^\W{HAN}]"
"""A character that runs on into its neighbour. Chinese sets no space before or after a number."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("a an the")
PRONOUNS = _words("he her him his it its she their them they")
AUXILIARIES = _words("are can did do does has is was were will")
FUNCTION_WORDS = (
    ARTICLES
    | PRONOUNS
    | _words("""
        about all also am and any are as at be been being both but by can could d did do does each either for
        from had has have here how i if in into is just ll m many may me might must my no nor not of on only
        or our re s should so some t than that the then there these this those to us ve was we were what when
        where which who whom whose why will with would yes you your
        а в для и или из какое какой на не но по с что это
        的 是 为 了 在 和 或 这 那 它 我 个 么 什 多 少 也
    """)
)
# Words that speak of answering, and name no other thing that a value could belong to.
NEUTRAL_WORDS = FUNCTION_WORDS | _words("""
    according actual actually again another answer answers appear appears asked associated b based believe c
    candidate candidates certainly choice clearly code comes context correct corresponding current currently
    definitely document e elsewhere exact f final finally find found g get given gives guess h hence hidden
    hold holds however indeed information item known last latest likely listed located location maybe
    mentioned most nearby next now number numbers ok okay option options other others output passage perhaps
    possible possibly present probably provided question recent requested response result right saw say says
    second secret see seems shows solution stated states still story sure text therefore think thus value
    values well
    ответ число числа значение значения итак равно тексте 答 案 数 字 值 最 终 所 以
""")

FINAL_ANSWER = regex(
    rf"{BOX}|\bfinal[ _](?:answer|result|value|list|location)s?\b"
    r"|\b(?:окончательный|итоговый|финальный) ответ|最[终后]的?(?:答案|回答|结果)"
)
ANSWER = regex(
    r"(?<!find the )\b(?:answer|conclusion|antwort|réponse|respuesta|ответ)\b\W{0,2}(?::|=|—|–|\Z)"
    r"|\bответ(?: -|ом (?:будет|является)| будет| равен)|答案? ?(?:[:】]|(?:就|应该?)?[是为])|答案\s*\Z"
    r"|\b(?:answer(?: to [^.:,\n]{1,80}?)?|(?:correct|right|real) \w+) (?:is|(?:would|should|must) be)\b"
    r"(?! (?:based|not|\w+(?:ed|en) (?:from|by|in|on))\b)|\bi(?:['’]ll| will) go with\b"
)
NAMED_AS_ANSWER = regex(r"\W{0,3}is (?:the|my) (?:correct |right |final )?answer\b")
CONCLUSION = regex(
    r"(?:\A|[,;:—]|\band)\W{0,4}(?:so(?! far)|therefore|thus|hence|consequently"
    r"|in (?:conclusion|summary|short)|(?:this|that|which) (?:means|leaves)|that (?:gives|makes)"
    r"|result|(?:in )?total"
    r"|итак|итого|всего|значит|поэтому|следовательно|таким образом)\b|所以|因此|综上|[总一]共|共有|[合总]计"
)
# An apology for anything but a mistake corrects nothing.
_APOLOGY = (
    r"(?:sorry|apologi(?:es|[sz]e)|извините|простите|прошу прощения)\b"
    r"(?! (?:if|that|to|если|(?:for|about|за)(?! (?:\w+ ){0,2}(?:confusion|mi[sx]|err|ошиб|пута)))\b)"
)
CORRECTION = regex(
    rf"\b(?:{_APOLOGY}|wait|actually|oops|correction|on (?:reflection|second thoughts?|closer \w+)|i meant?"
    r"|my (?:mistake|error|bad)"
    r"|i (?:was wrong|mis\w+|made an? (?:mistake|error))"
    r"|(?:that|this)(?:['’]s| is| was) (?:wrong|incorrect|not (?:right|correct))|scratch that|hold on"
    r"|let me (?:correct|re-?\w+|double-check)|re-?(?:reading|checking)|(?:look|check)ing again"
    r"|or rather|but (?:in fact|really)"
    r"|исправление|поправка|точнее|ошиб\w+|подождите|стоп)\b|更正|不对|等等|抱歉|[看弄算搞]错"
    r"|\b(?:edit|update):|(?:\A|[,.—-])\W{0,3}(?:no|нет) ?[,:.!—-]"
)
HEDGE = regex(
    r"\A\W{0,4}(?:or(?! rather)|или|либо)\b|\b(?:either|maybe|perhaps|possib\w+|plausible"
    r"|alternative(?:ly)?|otherwise|if not|if i had to|best guess|equally|(?:as|less) likely"
    r"|failing that|if (?:that|this|it)(?:['’]s| is) (?:wrong|incorrect|not)"
    r"|also (?:fit|match|work|qualif)\w*|(?:fits|matches|works) (?:too|just)"
    r"|(?:could|might|may|can) (?:\w+ )?be(?! confused| mistaken)"
    r"|(?:second|another|other|backup) (?:guess|option|candidate)s?"
    r"|unless|not (?:be )?ruled? out|возможно|может быть|не исключ\w+)\b|或|也许|可能|不排除"
)
# What may stand before the cue with which a sentence opens: "Hmm, but wait", "Though it could be".
LEAD_IN = regex(
    r"\A(?:[^\w\ue000]|(?:ah|oh|hm+|but|however|(?:al)?though|it|(?:i|my)(?= apolo)|an?"
    r"|но|хотя|однако|впрочем|это|я(?= ошиб))\b|[哦噢啊嗯我]|不过|当然|但是?|也(?!许)有?)*+"
)
# What is added so is offered as squarely as what it is added to.
AS_WELL = regex(r"\b(?:(?:too|as well) ?(?:[.,;!]|\Z)|(?:could|can|might|may) also\b)")
LATER = regex(
    r"\b(?:then|later|next|finally|afterwards?|after that|subsequently|eventually|now|last(?:ly)?|latest"
    r"|most recent(?:ly)?|ends? up|ended up|затем|потом)\b|然后|最后"
)
AT_FIRST = regex(
    r"\b(?:at first|(?:first|initial) (?:answer|guess)|initially|originally|start(?:s|ed))\b"
    r"|\bfrom (?:the )? _ +\Z"
)
# Which of a key's values is meant, where it has had several.
EARLY_VALUE = regex(
    r"\b(?:previous(?:ly)?|prior|earlier|earliest|first|initial(?:ly)?|original(?:ly)?|old(?:er)?|stale"
    r"|former(?:ly)?|before|start(?:s|ed)|overwrit\w+|replac\w+|supersed\w+"
    r"|used to|in the past|at one point|no longer|(?<=\()was|from(?= +_)"
    r"|ранее|раньше|предыдущ\w+|прежн\w+|стар[оы]е|до этого|сначала|изначально)\b"
    r"|[之此先以]前|原[来先]|曾|最初|旧"
)
LATE_VALUE = regex(
    r"\b(?:current(?:ly)?|final(?:ly)?|last|latest|later|now|then|recent(?:ly)?|subsequent(?:ly)?|bec[ao]mes?"
    r"|(?:changed|updated) to|текущ\w+|последн\w+|сейчас|теперь)\b|[当目]前|现在|最[后终新]"
)
# A sentence that warns of something like the answer.
WARNING = regex(
    r"\b(?:confus\w+|mistaken for|look-?alikes?|similar|near(?:ly)?[ -](?:identical|duplicate|miss)\w*"
    r"|distractors?|decoys?|traps?|red herrings?|misle\w+|\w*пута\w+|похож\w+|ловушк\w+)\b"
    r"|混淆|[相类]似|干扰|陷阱|误导"
)
# A sentence that turns from what was asked to other things.
OTHERS = regex(
    r"\b(?:others?|different|separate|unlike|unrelated|else|(?:next|previous|adjacent|neighbou?ring) lines?"
    r"|another (?!one\b|is\b|number\b|value\b)\w+|друг(?:ой|ая|ое|ие|их|им|ому|ого)|соседн\w+)\b"
    r"|其[他它]|另一|别的|相邻"
)
REFUSAL = regex(
    r"\b(?:(?:does|do|did) not (?:say|state|mention|specify|contain|know)(?!(?: \w+)? (?:explicit|direct)ly)"
    r"|can ?not (?:be )?(?:determine|tell|find|answer)|(?:no|not enough) information"
    r"|(?:не могу|невозможно|не удалось) (?:определить|найти|ответить)"
    r"|(?:нет|недостаточно) (?:информации|данных))"
    r"|无法(?:确定|找到|回答)"
)
EARLIER = regex(
    r"\b(?:because|since|after(?! that)|before|earlier|previous(?:ly)?|first|had|from"
    r"|left|leaving|although|though|assuming|being)\b"
)
SINGLING_OUT = regex(r"\b(?:but|however|while|whereas|ask\w*|requested|want\w*|need\w*|itself|actual)\b")
LEADS_TO = regex(r"\W{0,3}(?:→|->|=>|⇒|(?:which |that )?(?:in turn )?(?:maps|points|leads) to)\W{0,3}")
DENIAL = regex(
    r"(?<!if )\b(?:not(?! only| just| sure| certain| rule out)"
    r"|never|no longer|neither|nor|cannot"
    r"|rul(?:ed|ing) out|exclud(?:ed|ing)|rejected"
    r"|as opposed to|rather than|instead of|unlike|except"
    r"|нет|не(?! только| исключ)|отсутству\w+|вместо|кроме)\b"
    r"|(?<!是)不是|(?<!不)排除了?|不在|不存在|不包?含|[而并]非|找不到"
    r"|(?:没有?(?!错)|未能?|无法)(?:在.{1,3}?中)?(?:提[到及]|[找看]到|[出发]现)?"
)
# These deny all the rest of their clause.
DENIAL_AT_LARGE = regex(
    r"\b(?:no (?:information|mention|indication|evidence)|not (?:say|state|mention|indicate|suggest))\b"
    r"|\b(?:there(?: is| was|['’]s)|has|contains|see|find|found) no (?:such )?(?:number |value )?\Z"
    r"|(?<!not )(?<!never )\b(?:left|dropped) (?:the )?\Z"
)
DENIED_AFTER = regex(
    r"[^\w\n,]{0,3}(?:,? ?(?:which|but (?:that|this|it)) )?(?:is|was|are|were|would be) "
    r"(?:wrong|incorrect|(?:just |only )?(?:an? )?(?:decoy|distractor|mistake)s?"
    r"|unrelated|excluded|ruled out|not\b(?! only| just))|\W{0,3}belongs? to (?:a different|another)\b"
    r"|[^\w\n]{0,3}(?:which |but (?:that|this|it) )?(?:does|do|did) not (?:fit|match|apply|count|qualify)\b"
    r"|[^\w\n,]{0,3}(?:это |здесь |там |нигде |я |в (?:\w+о[мй] )?\w+ ){0,3}"
    r"(?:нет\b|отсутству|неверн|неправильн|ошибочн"
    r"|не (?:встреча|упомина|на[йш]|указ|содерж|явля|подход|верн|правильн|тот\b|то\b|ответ))"
    r"|[^\w\n,]{0,3}(?:这个数字?)?(?:在[^\W0-9]{1,4}?)?(?:,?但)?[并也只]?"
    r"(?:不是|不在|不存在|不正确|不符合|找不到|是错|是干扰|(?:没有?|未)(?:在.{1,3}?中)?被?(?:出现|提[到及]|找到))"
)
# Besides neutral words and the question's, these may stand between "not" and what it denies.
DENIED_THROUGH = _words("""
    go went gone going carrying holding confused confuse anymore inside
    было вижу встречается могу найдено найти нашел нашла никакого содержит содержится такого удалось
    указано упоминается упоминания является 文 中 任 何 关 于
""")
INSTRUCTION = regex(
    r"(?:\bif |\bесли |如果)[^.,。\n]{1,80}+, ?(?:please |just )?"
    r"(?:reply|respond|answer|say|write|output|напишите|ответьте|请?回[复答])(?: with)?\W{1,3}\w+"
)

OPPOSITES = {"north": "south", "south": "north", "east": "west", "west": "east"}
GIVING = regex(r"\b(?:gave|gives|handed|passed|sent)\b")
RECEIVING = regex(r"\b(?:receiv\w+|got|gets?|accept\w+|(?:was|is) (?:given|handed|passed))\b")
NEW_PROMPT = regex(
    r"\W{0,3}(?:(?:question|q|context|example|user|human|operation"
    r"|вопрос|контекст|问题|上下文) ?[0-9]{0,2}[:>]"
    r"|(?<=#)[^\W\d]+\s*\Z)"
)
ASKS = regex(r"\W{0,3}(?:what|where|who|why|which|how|is|does)\b(?! about\b| it\b).*\?", re.DOTALL)
