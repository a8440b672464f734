name: lwm
version: 2.0.0
changes: The prose is screened, depths rotate with length, and answers get the whole reserve.
title: LWM multi-needle retrieval
description: Several cities have magic numbers hidden in prose, and the model reports those that are asked for.
license: apache-2.0
year: 2026
seed: 2024
lengths: [1k, 2k, 4k, 8k, 16k, 32k, 64k, 128k]
tasks:
  one_of_four: {variant: lwm, needles: 4, retrieve: 1}
  four_of_eight: {variant: lwm, needles: 8, retrieve: 4}
errata:
  - >-
    The rows are sized with gpt2, and 128k rows can overflow a window of 131,072 tokens. In the first 3 to 10
    rows of each config, the prompt and its answer budget, without a chat template, overflowed by up to so
    many tokens. Under Qwen3: `one_of_four` 5,000, `four_of_eight` 4,900. Under Gemma 3: `one_of_four` 3,300,
    `four_of_eight` 3,400. Under Llama 3.1, none did.
  - >-
    The prose is not screened, so a model's refusals can look like a length effect. By a model-written list of
    words, each of the first 20 rows of `one_of_four-128k` has 13 to 48 paragraphs with a slur or a dated
    racial term, of about 1,000. On average a row also has 82 on race, slavery and like subjects, some of them
    racist argument; 1.5 with a word for sexual violence or lynching; and 16 with web debris.
  - >-
    A question stands at the same depth at every length, so a hard question can look like a bad depth. Two of
    the eleven depths are 0 and 100, where a needle is found without a search.
  - >-
    For new work, use Hayrick's dataset `standard`, which fits today's vocabularies and has a screened corpus.
    Its `lwm` corrects these tasks, and has more needles.
