name: longchat_large
version: 2.0.0
changes: The prose is screened, depths rotate with length, and answers get the whole reserve.
title: LongEval line retrieval, 256k to 1M
description: Lines with random keys each hold a number, and the model reports the number of one key.
license: apache-2.0
year: 2026
seed: 2023
lengths: [256k, 512k, 1M]
depths: {count: 11}
samples: 22
tasks:
  lines: {variant: longchat}
errata:
  - >-
    The rows are sized with gpt2, and may overflow their windows under another vocabulary. These rows were not
    measured; at 128k, those of `longchat` overflowed by up to 1% under Gemma 3, and not under Qwen3 or Llama
    3.1.
  - >-
    A question stands at the same depth at every length, so a hard question can look like a bad depth. Two of
    the eleven depths are 0 and 100, where a needle is found without a search.
  - >-
    For new work, use the large companion of Hayrick's dataset `standard`, which has the corrected tasks.
