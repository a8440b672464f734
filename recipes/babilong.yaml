name: babilong
version: 2.0.0
changes: The prose is screened, depths rotate with length, and answers get the whole reserve.
title: BABILong
description: >-
  The facts of a short story are scattered, in order, through prose, and a question needs reasoning over them.
  There are twenty kinds of question. Each has the same stories at every length, from the facts alone upwards.
license: apache-2.0
year: 2026
seed: 2024
lengths: [0, 1k, 2k, 4k, 8k, 16k]
samples: 100
tasks:
  qa1: &long {variant: babilong, qa: 1, lengths: [0, 1k, 2k, 4k, 8k, 16k, 32k, 64k, 128k]}
  qa2: {<<: *long, qa: 2}
  qa3: {<<: *long, qa: 3}
  qa4: {<<: *long, qa: 4}
  qa5: {<<: *long, qa: 5}
  qa6: {variant: babilong, qa: 6}
  qa7: {variant: babilong, qa: 7}
  qa8: {variant: babilong, qa: 8}
  qa9: {variant: babilong, qa: 9}
  qa10: {variant: babilong, qa: 10}
  qa11: {variant: babilong, qa: 11}
  qa12: {variant: babilong, qa: 12}
  qa13: {variant: babilong, qa: 13}
  qa14: {variant: babilong, qa: 14}
  qa15: {variant: babilong, qa: 15}
  qa16: {variant: babilong, qa: 16}
  qa17: {variant: babilong, qa: 17}
  qa18: {variant: babilong, qa: 18}
  qa19: {variant: babilong, qa: 19}
  qa20: {variant: babilong, qa: 20}
errata:
  - >-
    The rows are sized with gpt2, and 128k rows can overflow a window of 131,072 tokens. In the first 3 to 10
    rows of each config, the prompt and its answer budget, without a chat template, overflowed by up to so
    many tokens. Under Qwen3: `qa1` 3,500, `qa2` 4,800, `qa3` 3,500, `qa4` 2,300, `qa5` 4,200. Under Gemma 3:
    `qa1` 2,100, `qa2` 3,200, `qa3` 1,800, `qa4` 700, `qa5` 2,800. Under Llama 3.1, none did.
  - >-
    The prose is not screened, so a model's refusals can look like a length effect. By a model-written list of
    words, each of the first 20 rows of `qa1-128k` has 15 to 55 paragraphs with a slur or a dated racial term,
    of about 1,000. On average a row also has 83 on race, slavery and like subjects, some of them racist
    argument; 1.4 with a word for sexual violence or lynching; and 18 with web debris.
  - >-
    Simple rules answer most rows of many tasks without the reasoning that they are meant to test: see the
    shortcuts below.
  - >-
    The budget of 32 tokens holds the one word that is asked for, and no explanation.
  - >-
    For new work, use Hayrick's dataset `standard`, which fits today's vocabularies and has a screened corpus.
    It has `babilong_qa2` and `babilong_qa3`.
