# A score called "RULER" is the mean of these 13 tasks. The two QA tasks read SQuAD 2.0 and HotpotQA from the
# Hugging Face Hub, so the build needs it. Both are share-alike, and so is a dataset that holds their text.
name: ruler13
version: 2.0.0
changes: The rows have RULER's scorers and budgets, and fit their windows under today's vocabularies.
title: RULER's 13 tasks
description: >-
  RULER's eleven synthetic tasks, and its two of question answering, over documents of SQuAD and HotpotQA.
license: cc-by-sa-4.0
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
scorer: ruler_original
max_new_tokens: 128
tasks:
  niah_single_1: {variant: ruler_niah}
  niah_single_2: {variant: ruler_niah, haystack: essay}
  niah_single_3: {variant: ruler_niah, haystack: essay, value_kind: uuids}
  niah_multikey_1: {variant: ruler_niah, haystack: essay, keys: 4}
  niah_multikey_2: {variant: ruler_niah, haystack: needle}
  niah_multikey_3: {variant: ruler_niah, haystack: needle, key_kind: uuids, value_kind: uuids}
  niah_multivalue: {variant: ruler_niah, haystack: essay, values: 4}
  niah_multiquery: {variant: ruler_niah, haystack: essay, keys: 4, asked: 4}
  vt: {variant: vt, max_new_tokens: 30}
  cwe: {variant: cwe, max_new_tokens: 120}
  # Three words make up most of the text, so one that another vocabulary splits further lengthens all of it.
  fwe: {variant: fwe, max_new_tokens: 50, headroom: 8%}
  qa_1:
    variant: document_qa
    questions: hf://datasets/rajpurkar/squad_v2/squad_v2/validation-00000-of-00001.parquet
    order: file
    scorer: ruler_qa_original
    max_new_tokens: 32
    license: cc-by-sa-4.0
    credit: The development set of SQuAD 2.0, by Pranav Rajpurkar, Robin Jia and Percy Liang, from Wikipedia.
  qa_2:
    variant: document_qa
    questions: hf://datasets/hotpotqa/hotpot_qa/distractor/validation-00000-of-00001.parquet
    order: file
    scorer: ruler_qa_original
    max_new_tokens: 32
    license: cc-by-sa-4.0
    credit: The development set of HotpotQA (distractor setting), by Zhilin Yang et al., from Wikipedia.
card: |
  The rows have RULER's scorers and answer budgets. Those budgets presume that the reply starts with `answer_prefix`, as
  it does under `hayrick run --prefill`.
