name: babilong
version: 2.0.0
changes: >-
  The prose no longer holds the slurs and racist argument of its time. The rows now fit their windows under today's
  vocabularies, and answers get the whole reserve.
title: BABILong
description: >-
  The facts of a short story are scattered through prose, and a question needs reasoning over them. There are twenty
  kinds of question, each with the same stories at every length; length 0, the facts alone, is a control. The
  stories are shaped like the original's, so simple rules answer most rows of many tasks.
license: apache-2.0
year: 2026
seed: 2024
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
answer_line: false
lengths: [0, 1k, 2k, 4k, 8k, 16k]
samples: 100
tasks:
  qa1: &long {variant: babilong, qa: 1, lengths: [0, 1k, 2k, 4k, 8k, 16k, 32k, 64k, 128k]}
  qa2: {<<: *long, qa: 2}
  qa3: {<<: *long, qa: 3}
  qa4: {<<: *long, qa: 4}
  qa5: {<<: *long, qa: 5}
  qa6: {variant: babilong, qa: 6}
  qa7: {variant: babilong, qa: 7}
  qa8: {variant: babilong, qa: 8}
  qa9: {variant: babilong, qa: 9}
  qa10: {variant: babilong, qa: 10}
  qa11: {variant: babilong, qa: 11}
  qa12: {variant: babilong, qa: 12}
  qa13: {variant: babilong, qa: 13}
  qa14: {variant: babilong, qa: 14}
  qa15: {variant: babilong, qa: 15}
  qa16: {variant: babilong, qa: 16}
  qa17: {variant: babilong, qa: 17}
  qa18: {variant: babilong, qa: 18}
  qa19: {variant: babilong, qa: 19}
  qa20: {variant: babilong, qa: 20}
