name: ruler
version: 2.0.0
changes: >-
  The prose no longer holds the slurs and racist argument of its time. Keys come from new word lists, which cannot
  be paired into an insult. The rows now fit their windows under today's vocabularies, a question's depth changes
  with length, and answers get the whole reserve, so that a chat model's reply is not cut short. Depths are the
  original's forty.
title: RULER's synthetic tasks
description: >-
  RULER's eleven synthetic tasks: needle retrieval, variable tracking and the extraction of frequent words. Its two
  QA tasks are not included. As in the original, `vt` has one chain, so listing every variable solves it.
license: apache-2.0
year: 2026
seed: 42
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
answer_line: false
lengths: [4k, 8k, 16k, 32k, 64k, 128k]
depths: {count: 40}
samples: 100
tasks:
  niah_single_1: {variant: ruler_niah}
  niah_single_2: {variant: ruler_niah, haystack: essay}
  niah_single_3: {variant: ruler_niah, haystack: essay, value_kind: uuids}
  niah_multikey_1: {variant: ruler_niah, haystack: essay, keys: 4}
  niah_multikey_2: {variant: ruler_niah, haystack: needle}
  niah_multikey_3: {variant: ruler_niah, haystack: needle, key_kind: uuids, value_kind: uuids}
  niah_multivalue: {variant: ruler_niah, haystack: essay, values: 4}
  niah_multiquery: {variant: ruler_niah, haystack: essay, keys: 4, asked: 4}
  vt: {variant: vt}
  cwe: {variant: cwe}
  # Three words make up most of the text, so one that another vocabulary splits further lengthens all of it.
  fwe: {variant: fwe, headroom: 8%}
