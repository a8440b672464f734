name: kamradt
version: 2.0.0
changes: The prose is screened, depths rotate with length, and answers get the whole reserve.
title: Needle In A Haystack
description: One fact, or three, are hidden in prose, and the model answers a question from them.
license: apache-2.0
year: 2026
seed: 2023
lengths: [1k, 2k, 4k, 8k, 16k, 32k, 64k, 128k]
tasks:
  san_francisco: {variant: kamradt}
  pizza: {variant: kamradt, preset: pizza}
errata:
  - >-
    The rows are sized with gpt2, and 128k rows can overflow a window of 131,072 tokens. In the first 3 to 10
    rows of each config, the prompt and its answer budget, without a chat template, overflowed by up to so
    many tokens. Under Qwen3: `san_francisco` 4,300, `pizza` 4,000. Under Gemma 3: `san_francisco` 2,700,
    `pizza` 2,400. Under Llama 3.1, none did.
  - >-
    The prose is not screened, so a model's refusals can look like a length effect. By a model-written list of
    words, each of the first 20 rows of `san_francisco-128k` has 10 to 49 paragraphs with a slur or a dated
    racial term, of about 1,000. On average a row also has 80 on race, slavery and like subjects, some of them
    racist argument; 1.9 with a word for sexual violence or lynching; and 15 with web debris.
  - >-
    Every row of a task has the same needles and answer, and they are widely published, so a model may know
    them.
  - >-
    Two of the eleven depths are 0 and 100, where a needle is found without a search.
  - >-
    For new work, use Hayrick's dataset `standard`, which fits today's vocabularies and has a screened corpus.
    Its `kamradt` draws another answer for each row, and has distractors.
