name: arize_large
version: 2.0.0
changes: The prose is screened, depths rotate with length, and answers get the whole reserve.
title: Arize magic numbers, 256k to 1M
description: A city's magic number is hidden in prose, at eleven depths.
license: apache-2.0
year: 2026
seed: 2023
lengths: [256k, 512k, 1M]
depths: {count: 11}
samples: 22
tasks:
  magic_number: {variant: arize}
errata:
  - >-
    The rows are sized with gpt2, and may overflow their windows under another vocabulary. These rows were not
    measured; at 128k, those of `arize` overflowed by up to 4% under Qwen3 and 3% under Gemma 3.
  - >-
    The prose is not screened: it holds slurs, racist argument and web debris, more of them in longer rows, so
    a model's refusals can look like a length effect. The card of `arize` gives the counts at 128k.
  - >-
    A question stands at the same depth at every length, so a hard question can look like a bad depth. Two of
    the eleven depths are 0 and 100, where a needle is found without a search.
  - >-
    For new work, use the large companion of Hayrick's dataset `standard`, which has the corrected tasks.
