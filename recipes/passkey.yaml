name: passkey
version: 2.0.0
changes: The prose is screened, depths rotate with length, and answers get the whole reserve.
title: Passkey retrieval
description: >-
  A pass key is hidden among repeats of a few dull sentences, alone or with look-alikes.
license: apache-2.0
year: 2026
seed: 2023
lengths: [1k, 8k, 32k, 128k]
tasks:
  passkey: {variant: passkey}
  look_alikes: {variant: passkey, distractors: 4, lengths: [1k, 4k, 16k]}
errata:
  - >-
    The rows are sized with gpt2. In the first 3 rows at 128k, the prompt and its answer budget fit 131,072
    tokens under Qwen3, Llama 3.1 and Gemma 3, but under Gemma 3 with only 143 left for the chat template.
  - >-
    A question stands at the same depth at every length, so a hard question can look like a bad depth. Two of
    the eleven depths are 0 and 100, where a needle is found without a search.
  - >-
    For new work, use Hayrick's dataset `standard`, which fits today's vocabularies. It has no passkey task;
    `arize` is nearest.
