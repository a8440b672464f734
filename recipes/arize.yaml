name: arize
version: 2.0.0
changes: >-
  The prose no longer holds the slurs and racist argument of its time. The rows now fit their windows under today's
  vocabularies, a question's depth changes with length, and answers get the whole reserve.
title: Arize magic numbers
description: >-
  A city's magic number is hidden in prose, and the model reports it or says that it is absent. Three tasks compute
  an answer from two hidden values. As in the original, there are no distractors, and some rows have the needle at
  the very start or end.
license: apache-2.0
year: 2026
seed: 2023
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
answer_line: false
lengths: [1k, 2k, 4k, 8k, 16k, 32k, 64k, 128k]
tasks:
  magic_number: {variant: arize}
  no_needle: {variant: arize, absent: 1, lengths: [1k, 8k, 32k, 128k]}
  # The larger reserve leaves room to work the answer out.
  date: &computing {variant: arize, form: date, reserve: 256, lengths: [1k, 8k, 32k, 128k]}
  date_mod: {<<: *computing, form: date_mod}
  money: {<<: *computing, form: money}
