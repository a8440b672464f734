name: mrcr
version: 2.0.0
changes: >-
  A reply's place no longer tells its ordinal, the asked request has no more look-alikes than any other, and only
  the asked reply is marked as evidence. The prose is screened more strictly.
title: MRCR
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
lengths: [4k, 8k, 16k, 32k, 64k, 128k]
samples: 64
reserve: 512
formats: [parquet]
tasks:
  message_2: {variant: mrcr, needles: 2, longest: 800, questions_per_context: 4}
  message_4: {variant: mrcr, needles: 4, longest: 800, questions_per_context: 4}
  message_8: {variant: mrcr, needles: 8, longest: 800, questions_per_context: 4}
  turns_8: {variant: mrcr, form: turns, needles: 8, longest: 800, questions_per_context: 4}
