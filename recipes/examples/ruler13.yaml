# A score called "RULER" is the mean of these 13 tasks. This needs the internet: the two QA tasks read SQuAD 2.0
# and HotpotQA from the Hugging Face Hub. Both are share-alike, and so is a dataset that holds their text.
name: ruler13
version: 1.0.0
title: RULER's 13 tasks
description: >-
  RULER's eleven synthetic tasks, and its two of question answering, over documents of SQuAD and HotpotQA.
license: cc-by-sa-4.0
seed: 42
lengths: [4k, 8k, 16k, 32k, 64k, 128k]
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
  fwe: {variant: fwe}
  qa_1:
    variant: document_qa
    questions: hf://datasets/rajpurkar/squad_v2/squad_v2/validation-00000-of-00001.parquet
    order: file
    license: cc-by-sa-4.0
    credit: The development set of SQuAD 2.0, by Pranav Rajpurkar, Robin Jia and Percy Liang, from Wikipedia.
  qa_2:
    variant: document_qa
    questions: hf://datasets/hotpotqa/hotpot_qa/distractor/validation-00000-of-00001.parquet
    order: file
    license: cc-by-sa-4.0
    credit: The development set of HotpotQA (distractor setting), by Zhilin Yang et al., from Wikipedia.
