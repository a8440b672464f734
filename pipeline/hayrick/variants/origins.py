"""The published works that the shipped variants follow, and those that they came from."""

from dataclasses import replace

from hayrick.variants.base import Origin

BABI = Origin(
    key="weston2015babi",
    short_name="bAbI",
    title="Towards AI-Complete Question Answering: A Set of Prerequisite Toy Tasks",
    authors=(
        *("Jason Weston", "Antoine Bordes", "Sumit Chopra", "Alexander M. Rush"),
        *("Bart van Merriënboer", "Armand Joulin", "Tomas Mikolov"),
    ),
    year=2015,
    url="https://github.com/facebookarchive/bAbI-tasks",
    arxiv="1502.05698",
)

KAMRADT = Origin(
    key="kamradt2023needle",
    short_name="Needle In A Haystack",
    title="Needle In A Haystack - Pressure Testing LLMs",
    authors=("Greg Kamradt",),
    year=2023,
    url="https://github.com/gkamradt/LLMTest_NeedleInAHaystack",
    differences=(
        "The haystack is not Paul Graham's essays, which have no licence, and each row starts elsewhere.",
        "The instruction is in our own words, and is part of the user's message. It asks for every detail "
        "rather than for brevity, as each keyword is scored.",
        "Replies are scored by keywords, not by a model, and the haystack is screened for them.",
        "The multi-needle form is Lance Martin's (2024); its question is in our own words.",
    ),
)

OWN_FACTS = replace(
    KAMRADT,
    differences=(
        "With `facts`, the needles and questions come from a table, and each row starts elsewhere.",
        "Replies are scored by the table's answers, not by a model, and the haystack is screened for them.",
    ),
)

LRT = Origin(
    key="anadim2023little",
    short_name="Little Retrieval Test",
    title="A Little Retrieval Test for Large Language Models",
    authors=("Dimitris Papailiopoulos", "Kangwook Lee", "Jy-yong Sohn"),
    year=2023,
    url="https://github.com/anadim/the-little-retrieval-test",
    scorer="first_number",
    differences=(
        "The instruction stands on a random line that is never beside the asked one, as the original's "
        "README describes; its script put it two lines above the target and never shuffled.",
        "Length is set in tokens, not lines, and depth places the asked line.",
        "No other line has the asked line's value.",
        "With `answer_line`, the user asks for the instruction to be followed; the original's does not.",
    ),
)

LONGCHAT = Origin(
    key="longchat2023",
    short_name="LongEval",
    title="How Long Can Open-Source LLMs Truly Promise on Context Length?",
    authors=(
        *("Dacheng Li", "Rulin Shao", "Anze Xie", "Ying Sheng", "Lianmin Zheng"),
        *("Joseph E. Gonzalez", "Ion Stoica", "Xuezhe Ma", "Hao Zhang"),
    ),
    year=2023,
    url="https://lmsys.org/blog/2023-06-29-longchat",
    scorer="last_number",
    parents=(LRT.title,),
    differences=(
        "The opening instruction is in our own words.",
        "Length is set in tokens, not lines, and depth places the asked line.",
        "Keys are unique as a whole, but a word may come back in another key, so any length can be had. "
        "Number and letter keys are random, not in order.",
        "No other line has the asked line's value.",
    ),
)

ARIZE = Origin(
    key="arize2023needle",
    short_name="Arize magic numbers",
    title="Needle In A Haystack - Pressure Testing LLMs (Arize's fork)",
    authors=("Arize AI",),
    year=2023,
    url="https://github.com/Arize-ai/LLMTest_NeedleInAHaystack",
    corporate=True,
    scorer="arize_original",
    parents=(KAMRADT.title,),
    differences=(
        "The needle is a sentence with a full stop, not a line of its own, and the cities are our list.",
        "The instruction, and the questions of the computing forms, are in our own words.",
        "A reply that offers another number of that size as well earns nothing.",
        "Sums of money that would round differently under another rule are not drawn.",
    ),
)

LWM = Origin(
    key="liu2023world",
    short_name="Large World Model",
    title="World Model on Million-Length Video and Language with Blockwise RingAttention",
    authors=("Hao Liu", "Wilson Yan", "Matei Zaharia", "Pieter Abbeel"),
    year=2024,
    url="https://github.com/LargeWorldModel/LWM",
    arxiv="2402.08268",
    scorer="substring",
    parents=(ARIZE.title,),
    differences=(
        "Cities and numbers never repeat within a row, and no needle is trimmed away.",
        "Depth places the first city asked for. As large a share of the unasked ones stand on the depth grid "
        "too, and the rest anywhere.",
        "A number given for the wrong city earns nothing, and neither do more numbers than were asked for.",
        "The prompt has no chat markup, and its instruction and its list of cities are our own.",
    ),
)

BABILONG = Origin(
    key="kuratov2024babilong",
    short_name="BABILong",
    title="BABILong: Testing the Limits of LLMs with Long Context Reasoning-in-a-Haystack",
    authors=(
        *("Yuri Kuratov", "Aydar Bulatov", "Petr Anokhin", "Ivan Rodkin"),
        *("Dmitry Sorokin", "Artyom Sorokin", "Mikhail Burtsev"),
    ),
    year=2024,
    url="https://github.com/booydar/babilong",
    arxiv="2406.10149",
    proceedings="Advances in Neural Information Processing Systems",
    volume=37,
    scorer="babilong_original",
    parents=(BABI.title,),
    differences=(
        "Unless a file of stories is given, they come from our own bAbI worlds, in which "
        "no answer needs a tie-break. They are drawn so that a constant reply, or the last answer named, "
        "earns little. Other simple rules earn more.",
        "Generated stories of qa18 and qa20 leave out the questions that can be answered without them.",
        "The same stories are told at every length, and a length counts the whole prompt.",
        "The haystack is the recipe's, where the original has PG-19. It is screened for the story's "
        "names, and a pronoun stays next to its antecedent.",
        "The instruction, the examples and the answer format are in our own words.",
        "Replies are scored by whole labels, not substrings.",
    ),
)

PASSKEY = Origin(
    key="mohtashami2023landmark",
    short_name="Passkey",
    title="Random-Access Infinite Context Length for Transformers",
    authors=("Amirkeivan Mohtashami", "Martin Jaggi"),
    year=2023,
    url="https://github.com/epfml/landmark-attention",
    arxiv="2305.16300",
    proceedings="Advances in Neural Information Processing Systems",
    volume=36,
    scorer="first_number",
    differences=(
        "The opening instruction is in our own words.",
        "Length is set in tokens, not characters, and depth places the needle.",
        "Each repeat of the filler is a whole line, so no word is cut.",
        "A reply that offers another possible pass key as well earns nothing.",
    ),
)

KEY_VALUE = Origin(
    key="liu2023lost",
    short_name="Lost in the Middle",
    title="Lost in the Middle: How Language Models Use Long Contexts",
    authors=(
        *("Nelson F. Liu", "Kevin Lin", "John Hewitt", "Ashwin Paranjape"),
        *("Michele Bevilacqua", "Fabio Petroni", "Percy Liang"),
    ),
    year=2024,
    url="https://github.com/nelson-liu/lost-in-the-middle",
    arxiv="2307.03172",
    journal="Transactions of the Association for Computational Linguistics",
    volume=12,
    pages=(157, 173),
    scorer="key_value_original",
    differences=(
        "This is the paper's key-value retrieval. Its multi-document question answering is the variant "
        "`document_qa`.",
        "The opening instruction is in our own words.",
        "Length is set in tokens, not pairs, and depth places the asked pair.",
        "A reply that offers another value as well earns nothing.",
    ),
)

COUNTING_STARS = Origin(
    key="song2025counting",
    short_name="Counting-Stars",
    title="Counting-Stars: A Multi-evidence, Position-aware, and Scalable Benchmark for Evaluating "
    "Long-Context Large Language Models",
    authors=("Mingyang Song", "Mao Zheng", "Xuan Luo"),
    year=2025,
    url="https://github.com/nick7nlp/Counting-Stars",
    arxiv="2403.11802",
    proceedings="Proceedings of the 31st International Conference on Computational Linguistics",
    pages=(3753, 3763),
    scorer="counting_stars_original",
    parents=(KAMRADT.title,),
    differences=(
        "Counts are drawn for each row, not taken from one fixed list.",
        "Length is counted in tokens, not estimated from words.",
        "A needle is a sentence with a full stop, not a line of its own.",
        "The question, and the shorter correction of the reasoning form, are in our own words.",
        "A list longer than the number of needles earns nothing, and neither does a count that is "
        "given both wrong and corrected.",
    ),
)

UUID_CHAIN = Origin(
    key="kamradt2026chain",
    short_name="UUID chain",
    title="The UUID chain task of needlehaystack 2.0.0",
    authors=("Greg Kamradt",),
    year=2026,
    url="https://github.com/gkamradt/needle-in-a-haystack",
    scorer="uuid_chain_original",
    parents=(KAMRADT.title,),
    differences=(
        "The instruction is in our own words, and says to follow the chain to its end. The original does "
        "not mention the chain, so that its second UUID is a fair answer.",
        "By default the links after the first stand at random depths. In the original they come in "
        "order, so that the last UUID of the text is always the answer.",
        "Only the last UUID earns anything. The original gives a share for any member, even for "
        "repeating the question.",
    ),
)

RULER = Origin(
    key="hsieh2024ruler",
    short_name="RULER",
    title="RULER: What's the Real Context Size of Your Long-Context Language Models?",
    authors=(
        *("Cheng-Ping Hsieh", "Simeng Sun", "Samuel Kriman", "Shantanu Acharya"),
        *("Dima Rekesh", "Fei Jia", "Yang Zhang", "Boris Ginsburg"),
    ),
    year=2024,
    url="https://github.com/NVIDIA/RULER",
    arxiv="2404.06654",
    scorer="ruler_original",
    parents=(
        KAMRADT.title,
        PASSKEY.title,
    ),
    differences=(
        "RULER's overall score is the mean of 13 tasks. Two of them, `qa_1` and `qa_2`, are the variant "
        "`document_qa`, and Hayrick's recipe `ruler13` has all 13.",
        "RULER starts the reply with an answer prefix for chat models too. Here a chat model gets one "
        "only with `run --prefill`, and otherwise may answer at more length.",
        "Instructions are in our own words, and the question of `vt` says how many variables there are.",
        "Random letters that could spell something offensive are not drawn.",
        "The essay haystack is the recipe's corpus, and depth places the first needle asked for.",
        "Every row fills its window, and no key, value or variable that is asked for has a double.",
        "In `cwe`, compounds extend the word lists, and no common word is part of another word.",
        "In `cwe` and `fwe`, every row is shuffled in its own way.",
        "A list of more candidates than were asked for earns nothing.",
    ),
)

MICHELANGELO = Origin(
    key="vodrahalli2024michelangelo",
    short_name="MRCR",
    title="Michelangelo: Long Context Evaluations Beyond Haystacks via Latent Structure Queries",
    authors=(
        *("Kiran Vodrahalli", "Santiago Ontañón", "Nilesh Tripuraneni", "Kelvin Xu", "Sanil Jain"),
        *("Rakesh Shivanna", "Jeffrey Hui", "Nishanth Dikkala", "Mehran Kazemi", "Bahare Fatemi"),
        *("Rohan Anil", "Ethan Dyer", "Siamak Shakeri", "Roopali Vij", "Harsh Mehta", "Vinay Ramasesh"),
        *("Quoc Le", "Ed Chi", "Yifeng Lu", "Orhan Firat", "Angeliki Lazaridou", "Jean-Baptiste Lespiau"),
        *("Nithya Attaluri", "Kate Olszewska"),
    ),
    year=2024,
    url="https://github.com/google-deepmind/eval_hub",
    arxiv="2409.12640",
    scorer="mrcr_original",
    differences=(
        "No model wrote the replies. Each is a passage of the haystack corpus, from a stretch in which "
        "its topic is a common word, and has nothing of the format or style that was requested.",
        "The form `message` follows DeepMind's MRCR v2, and `turns` follows OpenAI's MRCR of 2025 "
        "(huggingface.co/datasets/openai/mrcr), whose rule is the scorer `mrcr_openai`.",
        "The instruction and the one short example are in our own words, and the formats and styles are "
        "our lists. In `turns` the assistant acknowledges the instruction, so that the speakers alternate.",
        "A row has four requests for each topic, and as many topics as fill it. Every row fills its window.",
        "The replies to a request keep to a stretch of the conversation, so that a place does not tell an "
        "ordinal. A request may be made up to 32 times.",
        "Each ordinal is asked equally often, and by default the wrong reply earns nothing.",
    ),
)

GRAPHWALKS = Origin(
    key="openai2025graphwalks",
    short_name="Graphwalks",
    title="GraphWalks: a multi hop reasoning long context benchmark",
    authors=("OpenAI",),
    corporate=True,
    year=2025,
    url="https://huggingface.co/datasets/openai/graphwalks",
    scorer="graphwalks_original",
    differences=(
        "The rules and the worked example are in our own words. They say that depth is the shortest "
        "distance, and do not ask for reasoning.",
        "Each graph draws its own node ids, and its edges are shuffled unless `order` is `grouped`.",
        "A task has one out-degree and one depth of search, and a stated share of empty answers.",
        "With `clique`, nodes form groups that link to each other, so that a search meets nodes again.",
        "Length is set in tokens, and the size of an answer is capped.",
        "By default each wrong node cancels a right one. The original's F1 pays for a list of every node.",
    ),
)

RULER_QA = replace(
    RULER,
    scorer="ruler_qa_original",
    parents=(*RULER.parents, KEY_VALUE.title),
    differences=(
        "In the QA tasks, the instructions are in our own words, and depth places the supporting document.",
        "No padding document holds an accepted answer, and none stands twice.",
        "Questions that the file asks about two different documents are left out.",
        "In Lost in the Middle's layout, the padding comes from the question file, not from a retriever, and "
        "length is set in tokens, not documents.",
        "Under the default scorer, an answer must stand as whole words, and a hedge earns nothing.",
    ),
)

NOLIMA = Origin(
    key="modarressi2025nolima",
    short_name="NoLiMa",
    title="NoLiMa: Long-Context Evaluation Beyond Literal Matching",
    authors=(
        *("Ali Modarressi", "Hanieh Deilamsalehy", "Franck Dernoncourt", "Trung Bui"),
        *("Ryan A. Rossi", "Seunghyun Yoon", "Hinrich Schütze"),
    ),
    year=2025,
    url="https://github.com/adobe-research/NoLiMa",
    arxiv="2502.05167",
    proceedings="Proceedings of the 42nd International Conference on Machine Learning",
    scorer="nolima_original",
    parents=(KAMRADT.title,),
    differences=(
        "Only the method is NoLiMa's. No needle, question, name or haystack comes from it, so these scores "
        "are not NoLiMa scores.",
        "The facts are our own model-written table, checked against WordNet 3.0, tzdata and CLDR. Rows are "
        "solved relative to that table, whose SHA-256 is "
        "4543ef135cb1c80d5daf331309fef0963bb36906be33ba83a0b36dbf95c7153b.",
        "Each row has decoys: other people, in the same wording, tied to other answers. Naming the one "
        "person who is out of place is not enough, and naming a decoy too earns nothing.",
        "The haystack is screened for a list of words for each fact, not for passages that could answer.",
        "A length counts the whole prompt, not the haystack alone.",
    ),
)

OOLONG = Origin(
    key="bertsch2025oolong",
    short_name="Oolong",
    title="Oolong: Evaluating Long Context Reasoning and Aggregation Capabilities",
    authors=("Amanda Bertsch", "Adithya Pratapa", "Teruko Mitamura", "Graham Neubig", "Matthew R. Gormley"),
    year=2025,
    url="https://github.com/abertsch72/oolong",
    arxiv="2511.02817",
    scorer="oolong_original",
    differences=(
        "An instance is a short sentence with one word from our model-written lists, not an example from a "
        "classification dataset, so that its label is certain.",
        "There are six labels. The header and the questions are in our own words, and the header is not "
        "repeated after the list.",
        "A question is about the records of one user or one month, which are as many at every length. The "
        "original also asks about the whole list, so its counts grow with the length.",
        "Questions ask for a count, or for the most or least frequent of three labels, which never tie.",
        "Only the exact count earns anything under the default scorer.",
    ),
)

NEEDLEBENCH = Origin(
    key="li2025needlebench",
    short_name="Ancestral Trace Challenge",
    title="NeedleBench: Can LLMs Do Retrieval and Reasoning in Information-Dense Context?",
    authors=("Mo Li", "Songyang Zhang", "Taolin Zhang", "Haodong Duan", "Yunxin Liu", "Kai Chen"),
    year=2025,
    url="https://github.com/open-compass/opencompass",
    arxiv="2407.11963",
    scorer="kinship_original",
    parents=(KAMRADT.title,),
    differences=(
        "Only the Ancestral Trace Challenge is included, in English, with its questions about the n-th "
        "ancestor and the n-th descendant.",
        "A row has many chains, so its length is set apart from the number of steps. The original has one.",
        "The question is about two people inside a chain. The original asks about its ends, which can be "
        "found without following it.",
        "The instruction, the sentences and the names are our own. There are no worked examples, and each "
        "fact has a line to itself.",
        "By default the name need not be in a box.",
    ),
)

PI_LLM = Origin(
    key="wang2025unable",
    short_name="PI-LLM",
    title="Unable to Forget: Proactive Interference Reveals Working Memory Limits in LLMs Beyond "
    "Context Length",
    authors=("Chupei Wang", "Jiaqiu Vince Sun"),
    year=2025,
    url="https://github.com/zhuangziGiantfish/Unable-to-Forget",
    arxiv="2506.08184",
    scorer="overwrites_original",
    differences=(
        "Depth places the asked keys' last updates, and other keys run on to fill the length. In the "
        "original every answer is near the end of the stream.",
        "Keys are random nouns, and values are an adjective and a noun. They are not categories and "
        "their members.",
        "Where an asked key has more updates than there is room between others, they stand side by side.",
        "The instruction and the question are in our own words.",
        "By default a reply that leaves a choice of values earns nothing, and neither does a copy of the "
        "stream.",
    ),
)

CORPUS_QA = Origin(
    key="lu2026corpusqa",
    short_name="CorpusQA",
    title="CorpusQA: A 10 Million Token Benchmark for Corpus-Level Analysis and Reasoning",
    authors=("Zhiyuan Lu", "Chenliang Li", "Yingcheng Shi", "Weizhou Shen", "Ming Yan", "Fei Huang"),
    year=2026,
    url="https://github.com/Tongyi-Zhiwen/CorpusQA",
    arxiv="2601.14952",
    differences=(
        "Only the method is CorpusQA's. The reports are generated from a few model-written sentences, and "
        "are not real documents, so these scores are not CorpusQA scores.",
        "The same few reports meet a question's conditions at every length, so the reading grows and the "
        "sum does not.",
        "The answer is one whole number, and is compared exactly. The original has a model for a judge.",
    ),
)

GSM_INFINITE = Origin(
    key="zhou2025gsminfinite",
    short_name="GSM-Infinite",
    title="GSM-Infinite: How Do Your LLMs Behave over Infinitely Increasing Context Length and Reasoning "
    "Complexity?",
    authors=("Yang Zhou", "Hongyi Liu", "Zhuoming Chen", "Yuandong Tian", "Beidi Chen"),
    year=2025,
    url="https://github.com/Infini-AI-Lab/gsm_infinite",
    arxiv="2502.05252",
    differences=(
        "Only the method is GSM-Infinite's, that of its medium and hard forms. No text or code comes from "
        "it, so these scores are not GSM-Infinite scores.",
        "Quantities are named by word pairs, and there is no story. Each sentence is one operation, and no "
        "total is left unstated.",
        "A question asks for a value, and never for an unknown that must be solved for.",
    ),
)

LATENT_LIST = replace(
    MICHELANGELO,
    short_name="Latent List",
    url="https://arxiv.org/abs/2409.12640",
    scorer=None,
    differences=(
        "Latent List has no public code or data. Ours follows the paper's account, in our own words and "
        "without worked examples, so these scores are not the paper's.",
        "A list starts with eight random numbers, and all values are from 100 to 999. There is no `sort`, "
        "which would erase the order that earlier statements made.",
        "All filler changes a list and changes it back. None of it is a `print` or a bare pair of reversals.",
        "The view is always the sum of four neighbours. A minimum, a maximum or a length often rests on one "
        "statement.",
        "Only the exact sum earns anything. The paper gives credit for a near one.",
    ),
)

ABSENCE_BENCH = Origin(
    key="fu2025absencebench",
    short_name="AbsenceBench",
    title="AbsenceBench: Language Models Can't Tell What's Missing",
    authors=(
        *("Harvey Yiyun Fu", "Aryan Shrivastava", "Jared Moore"),
        *("Peter West", "Chenhao Tan", "Ari Holtzman"),
    ),
    year=2025,
    url="https://github.com/harvey-fin/absence-bench",
    arxiv="2506.11440",
    differences=(
        "Only the method is AbsenceBench's. The lines are random word pairs, not verses, diffs or numbers, "
        "so a gap cannot be found from memory or from a pattern.",
        "A stated number of lines is left out, not a share, so the answer stays short at any length.",
        "With `jumble`, neighbouring lines of the copy change places. The original keeps their order.",
        "The score is the share of the missing lines that are named, and 0 if too many are. In the "
        "original, an invented line costs nothing.",
    ),
)

ANCESTORS = (BABI,)
"""The works that are no variant's origin."""
