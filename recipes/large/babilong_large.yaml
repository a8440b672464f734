name: babilong_large
version: 2.0.0
changes: The prose is screened, depths rotate with length, and answers get the whole reserve.
title: BABILong, 256k to 1M
description: The facts of a short story are scattered through prose, and a question needs one or two of them.
license: apache-2.0
year: 2026
seed: 2024
lengths: [256k, 512k, 1M]
samples: 20
tasks:
  qa1: {variant: babilong, qa: 1}
  qa2: {variant: babilong, qa: 2}
errata:
  - >-
    The rows are sized with gpt2, and may overflow their windows under another vocabulary. These rows were not
    measured; at 128k, those of `babilong` overflowed by up to 4% under Qwen3 and 3% under Gemma 3.
  - >-
    The prose is not screened: it holds slurs, racist argument and web debris, more of them in longer rows, so
    a model's refusals can look like a length effect. The card of `babilong` gives the counts at 128k.
  - >-
    For new work, use the large companion of Hayrick's dataset `standard`, which has the corrected tasks.
