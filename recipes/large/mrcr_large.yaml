name: mrcr_large
version: 2.0.0
changes: >-
  A reply's place no longer tells its ordinal, the asked request has no more look-alikes than any other, and only
  the asked reply is marked as evidence. The prose is screened more strictly.
title: MRCR, 256k to 1M
description: >-
  A user makes one request several times in a long conversation, and the model copies the i-th reply. As in the
  originals, the first and the last reply are asked for too, and those need no counting.
license: apache-2.0
year: 2026
seed: 2026
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
lengths: [256k, 512k, 1M]
samples: 24
reserve: 1024
formats: [parquet]
tasks:
  message_8: {variant: mrcr, needles: 8, longest: 800, questions_per_context: 4}
