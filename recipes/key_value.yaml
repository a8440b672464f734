name: key_value
version: 2.0.0
changes: The prose is screened, depths rotate with length, and answers get the whole reserve.
title: Key-value retrieval (Lost in the Middle)
description: >-
  The model reports the value of one key in a JSON object of random UUIDs.
license: apache-2.0
year: 2026
seed: 2023
lengths: [1k, 8k, 32k, 128k]
tasks:
  key_value: {variant: key_value}
  query_aware: {variant: key_value, query_aware: true, lengths: [1k, 8k, 32k]}
errata:
  - >-
    The rows are sized with gpt2, and 128k rows can overflow a window of 131,072 tokens. In the first 3 rows
    of each config, the prompt and its answer budget, without a chat template, overflowed as follows. Under
    Qwen3, by up to 33,000. Under Gemma 3, by up to 40,300. Under Llama 3.1, none did.
  - >-
    A question stands at the same depth at every length, so a hard question can look like a bad depth. Two of
    the eleven depths are 0 and 100, where a needle is found without a search.
  - >-
    For new work, use Hayrick's dataset `standard`, which fits today's vocabularies. Its `key_value` corrects
    this task, and has distractors.
