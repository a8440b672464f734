name: longchat
version: 2.0.0
changes: The prose is screened, depths rotate with length, and answers get the whole reserve.
title: LongEval line retrieval
description: Lines with random keys each hold a number, and the model reports the number of one key.
license: apache-2.0
year: 2026
seed: 2023
lengths: [1k, 2k, 4k, 8k, 16k, 32k, 64k, 128k]
tasks:
  lines: {variant: longchat}
errata:
  - >-
    The rows are sized with gpt2, and 128k rows can overflow a window of 131,072 tokens. In the first 3 rows
    of each config, the prompt and its answer budget, without a chat template, overflowed as follows. Under
    Qwen3, none did. Under Gemma 3, by up to 1,000. Under Llama 3.1, none did.
  - >-
    A question stands at the same depth at every length, so a hard question can look like a bad depth. Two of
    the eleven depths are 0 and 100, where a needle is found without a search.
  - >-
    For new work, use Hayrick's dataset `standard`, which fits today's vocabularies. Its `longchat` corrects
    this task, and has distractors.
