name: counting_stars
version: 2.0.0
changes: The prose is screened, depths rotate with length, and answers get the whole reserve.
title: Counting-Stars
description: >-
  A little penguin counts stars 32 times in the course of a text, and the model lists the counts. In the
  reasoning form each count is first wrong and then corrected.
license: apache-2.0
year: 2026
seed: 2024
lengths: [1k, 8k, 32k, 128k]
tasks:
  search: {variant: counting_stars, reserve: 256}
  reasoning: {variant: counting_stars, form: reasoning, reserve: 256, lengths: [4k, 8k, 16k]}
errata:
  - >-
    The rows are sized with gpt2, and 128k rows can overflow a window of 131,072 tokens. In the first 3 to 10
    rows of each config, the prompt and its answer budget, without a chat template, overflowed as follows.
    Under Qwen3, by up to 5,000. Under Gemma 3, by up to 3,400. Under Llama 3.1, none did.
  - >-
    The prose is not screened, so a model's refusals can look like a length effect. By a model-written list of
    words, each of the first 20 rows of `search-128k` has 10 to 49 paragraphs with a slur or a dated racial
    term, of about 1,000. On average a row also has 83 on race, slavery and like subjects, some of them racist
    argument; 1.9 with a word for sexual violence or lynching; and 11 with web debris.
  - >-
    Counts run only from 3 to 127, so a constant list of 32 earns 0.26 without the text.
  - >-
    For new work, use Hayrick's dataset `standard`, which fits today's vocabularies and has a screened corpus.
    It has no Counting-Stars; `multivalue` and `aggregation` are nearest.
