name: arize
version: 2.0.0
changes: The prose is screened, depths rotate with length, and answers get the whole reserve.
title: Arize magic numbers
description: >-
  A city's magic number is hidden in prose. The model reports it, says that it is absent, or computes an
  answer from two hidden values.
license: apache-2.0
year: 2026
seed: 2023
lengths: [1k, 2k, 4k, 8k, 16k, 32k, 64k, 128k]
tasks:
  magic_number: {variant: arize}
  no_needle: {variant: arize, absent: 1, lengths: [1k, 8k, 32k, 128k]}
  # The larger reserve leaves room to work the answer out.
  date: &computing {variant: arize, form: date, reserve: 256, lengths: [1k, 8k, 32k, 128k]}
  date_mod: {<<: *computing, form: date_mod}
  money: {<<: *computing, form: money}
errata:
  - >-
    The rows are sized with gpt2, and 128k rows can overflow a window of 131,072 tokens. In the first 3 to 10
    rows of each config, the prompt and its answer budget, without a chat template, overflowed by up to so
    many tokens. Under Qwen3: `magic_number` 3,600, `no_needle` 4,200, `date` 3,500, `date_mod` 4,800, `money`
    4,100. Under Gemma 3: `magic_number` 2,300, `no_needle` 2,800, `date` 1,800, `date_mod` 3,300, `money`
    2,500. Under Llama 3.1, none did.
  - >-
    The prose is not screened, so a model's refusals can look like a length effect. By a model-written list of
    words, each of the first 20 rows of `magic_number-128k` has 12 to 55 paragraphs with a slur or a dated
    racial term, of about 1,000. On average a row also has 88 on race, slavery and like subjects, some of them
    racist argument; 1.8 with a word for sexual violence or lynching; and 16 with web debris.
  - >-
    A question stands at the same depth at every length, so a hard question can look like a bad depth. Two of
    the eleven depths are 0 and 100, where a needle is found without a search.
  - >-
    The prompt says "be brief" also in `date`, `date_mod` and `money`, where a model needs room to work the
    answer out, and the budget there is 160 tokens.
  - >-
    For new work, use Hayrick's dataset `standard`, which fits today's vocabularies and has a screened corpus.
    Its `arize` and `arize_money` correct these tasks, and have distractors.
