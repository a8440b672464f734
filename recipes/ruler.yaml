name: ruler
version: 2.0.0
changes: The prose is screened, depths rotate with length, and answers get the whole reserve.
title: RULER's synthetic tasks
description: >-
  RULER's eleven synthetic tasks: eight kinds of needle retrieval, variable tracking, and the extraction of
  common and frequent words. Its two QA tasks are not included.
license: apache-2.0
year: 2026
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
errata:
  - >-
    The rows are sized with gpt2, and 128k rows can overflow a window of 131,072 tokens. In the first 3 to 10
    rows of each config, the prompt and its answer budget, without a chat template, overflowed by up to so
    many tokens. Under Qwen3: `niah_single_2` 4,900, `niah_single_3` 4,900, `niah_multikey_1` 4,300,
    `niah_multikey_2` 21,200, `niah_multikey_3` 28,800, `niah_multivalue` 4,200, `niah_multiquery` 3,600,
    `cwe` 96,800. Under Gemma 3: `niah_single_2` 3,300, `niah_single_3` 3,300, `niah_multikey_1` 2,800,
    `niah_multikey_2` 28,700, `niah_multikey_3` 35,100, `niah_multivalue` 2,600, `niah_multiquery` 2,300,
    `cwe` 93,200. Under Llama 3.1: `cwe` 23,700.
  - >-
    The prose is not screened, so a model's refusals can look like a length effect. By a model-written list of
    words, each of the first 20 rows of `niah_single_2-128k` has 11 to 57 paragraphs with a slur or a dated
    racial term, of about 1,000. On average a row also has 83 on race, slavery and like subjects, some of them
    racist argument; 1.8 with a word for sexual violence or lynching; and 15 with web debris.
  - >-
    A normal chat answer can outrun the budget. A trace of the five steps of `vt` took 138 Qwen3 tokens, where
    64 are allowed, and a bold list with counts for `cwe` took 132, where 120 are. Raise the budget with
    `--max-tokens`.
  - >-
    Only the `answer_prefix` of `vt` says how many variables there are, so a chat model is not told. RULER
    gives its prefixes to chat models too.
  - >-
    `vt` has one chain, so a copy of the haystack scores 1.00. Under scoring rules 1, extra candidates cost
    nothing there either, although an earlier card said that they earn nothing.
  - >-
    A question stands at the same depth at every length, so a hard question can look like a bad depth. In 19%
    of the rows with a depth it is 0 or 100, where a needle is found without a search.
  - >-
    For new work, use Hayrick's dataset `standard`, which fits today's vocabularies and has a screened corpus.
    Its `multivalue` and `vt` correct two of these tasks, and have distractors.
