name: standard_ru
version: 1.0.0
title: The Hayrick standard suite in Russian
description: >-
  Nine tasks of the standard suite in Russian, from 4k to 128k tokens. They are look-ups among generated records, and
  chains of facts to follow. The wording is model-written, and no native speaker has checked it.
license: apache-2.0
year: 2026
seed: 1225
language: ru
# It has the vocabulary of Llama 3. A task's `headroom` leaves room for those that need more tokens for its text.
tokenizer: HuggingFaceTB/SmolLM3-3B@fcdab600285a1a9288ed2b08a38e2499bb9cca79
headroom: 3%
lengths: [4k, 8k, 16k, 32k, 64k, 128k]
# No needle stands at the very start or end, where a model finds it without reading.
depths: [6, 14, 22, 30, 38, 46, 54, 62, 70, 78, 86, 94]
samples: 24
reserve: 512
tasks:
  lrt_ordered: {variant: lrt, order: ordered, distractors: 2, decoys: 11, headroom: 25%}
  lrt_shuffled: {variant: lrt, order: shuffled, distractors: 2, decoys: 11, headroom: 25%}
  longchat: {variant: longchat, distractors: 35, headroom: 18%}
  key_value: {variant: key_value, distractors: 7, headroom: 32%}
  vt: {variant: vt, chains: 8, headroom: 16%}
  graphwalks_bfs: {variant: graphwalks, operation: bfs, clique: 3, empty: 0.08, reserve: 1024, headroom: 31%}
  graphwalks_parents: {variant: graphwalks, operation: parents, empty: 0.08, reserve: 1024, headroom: 31%}
  kinship: {variant: kinship, hops: 8, reserve: 1024, headroom: 13%}
  overwrites: {variant: overwrites, asked: 3, distractors: 5, updates: 12, reserve: 768, headroom: 13%}
card: |
  ## What is in Russian

  These tasks of `standard` have a generated haystack, so they need no corpus. They keep its settings. Instructions,
  facts, names, word keys and the line `Ответ:` are in Russian. UUIDs, node ids and the assignments of `vt` are codes,
  and stay in Latin letters: in `key_value` and `graphwalks`, only the text around the list is Russian.

  The rows are not translations of those of `standard`, and hold another number of records. Set a score beside that of
  the same task there, and not the mean beside its mean. A config has 24 rows, and the mean at a length rests on 216.

  ## How full the window is

  Qwen3 and Gemma 3 give each digit a token, and Llama 3.1 one to three digits, so each task leaves room for the
  vocabulary that needs the most. The table gives a prompt at 128k as a share of 131,072 tokens, counted with a third
  party's copy of each tokenizer.

  | Task | Llama 3.1 | Qwen3 | Gemma 3 |
  |---|--:|--:|--:|
  | `lrt_ordered` | 75% | 96% | 91% |
  | `lrt_shuffled` | 75% | 96% | 91% |
  | `longchat` | 82% | 96% | 87% |
  | `key_value` | 68% | 92% | 97% |
  | `vt` | 84% | 97% | 76% |
  | `graphwalks_bfs` | 68% | 96% | 96% |
  | `graphwalks_parents` | 68% | 96% | 96% |
  | `kinship` | 86% | 96% | 70% |
  | `overwrites` | 86% | 95% | 75% |

  A vocabulary made for English, such as gpt2's, needs far more tokens: run `hayrick fit` for your model.
