name: standard
version: 2.0.0
changes: >-
  Each prompt but those of MRCR and Graphwalks asks for a last line with the answer. Word pairs can no longer
  offend, and the prose is screened more strictly. An asked needle no longer differs from its distractors by its
  place or its look-alikes. The bAbI stories, `kinship`, `graphwalks_bfs` and `mrcr` no longer yield to simple
  rules, `aggregation` has one range of answers at every length, and the prompts of the LRT and `kamradt` ask for
  what is scored.
title: The Hayrick standard suite
description: >-
  Twenty tests of long context on one grid, from 4k to 128k tokens. They are the classic needle tests in their forms
  with distractors, and the harder ones that model reports cite. The rows fit their windows under today's
  vocabularies.
license: apache-2.0
year: 2026
seed: 1225
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
lengths: [4k, 8k, 16k, 32k, 64k, 128k]
# No needle stands at the very start or end, where a model finds it without reading.
depths: [6, 14, 22, 30, 38, 46, 54, 62, 70, 78, 86, 94]
samples: 24
reserve: 512
tasks:
  lrt_ordered: {variant: lrt, order: ordered, distractors: 2, decoys: 11}
  lrt_shuffled: {variant: lrt, order: shuffled, distractors: 2, decoys: 11}
  longchat: {variant: longchat, distractors: 35}
  kamradt:
    variant: kamradt
    distractors: 7
    swaps:
      San Francisco: [Accra, Almaty, Auckland, Bratislava, Casablanca, Chennai, Dakar, Doha, Dubai, Hanoi, Helsinki,
        Jakarta, Kampala, Kathmandu, Kigali, Kyoto, Mumbai, Nairobi, Oslo, Riga, Seoul, Tashkent, Tbilisi, Toronto]
      sandwich: [bagel, baguette, brownie, burrito, croissant, cupcake, doughnut, dumpling, falafel, flapjack,
        kebab, macaroon, mango, muffin, pancake, papaya, pretzel, quiche, samosa, scone, strudel, tangerine,
        tortilla, waffle]
      Dolores Park: [Acacia Park, Alder Square, Beacon Gardens, Bramble Park, Clover Square, Falcon Gardens,
        Fennel Park, Ginkgo Square, Hazel Gardens, Heron Park, Juniper Square, Kestrel Gardens, Lantern Park,
        Linden Square, Magnolia Gardens, Marigold Park, Orchid Square, Otter Gardens, Pebble Park, Quarry Square,
        Saffron Gardens, Thistle Park, Willow Square, Wren Gardens]
  arize: {variant: arize, distractors: 7}
  arize_money: {variant: arize, form: money, distractors: 7}
  lwm: {variant: lwm, needles: 16, retrieve: 4}
  babilong_qa1: {variant: babilong, qa: 1, crowded: true}
  babilong_qa3: {variant: babilong, qa: 3, crowded: true}
  multivalue: {variant: ruler_niah, haystack: essay, keys: 4, values: 4, distractors: 5}
  key_value: {variant: key_value, distractors: 7}
  uuid_chain: {variant: uuid_chain, members: 4, distractors: 7}
  vt: {variant: vt, chains: 8}
  mrcr: {variant: mrcr, needles: 8, ends: false, longest: 800}
  graphwalks_bfs: {variant: graphwalks, operation: bfs, clique: 3, empty: 0.08, reserve: 1024}
  graphwalks_parents: {variant: graphwalks, operation: parents, empty: 0.08, reserve: 1024}
  association: {variant: association}
  aggregation: {variant: aggregation, reserve: 1024}
  kinship: {variant: kinship, hops: 8, reserve: 1024}
  overwrites: {variant: overwrites, asked: 3, distractors: 5, updates: 12, reserve: 768}
card: |
  ## Why these tasks

  | Task | Reason |
  |---|---|
  | `lrt_ordered` | The first needle test. The instruction is hidden too, and 11 other lines have look-alikes, so these give nothing away |
  | `lrt_shuffled` | The same, where a line's number does not tell its place |
  | `longchat` | Lines with word keys. The asked key is one of 36 that pair 6 first with 6 second words |
  | `kamradt` | The best-known needle. City, food and park change with each row, so that the famous answer does not help |
  | `arize` | A plain look-up in prose, among 8 sentences of one form: the easiest task, and a check of the set-up |
  | `arize_money` | A look-up whose numbers must then be worked on |
  | `lwm` | Several look-ups at once, of which most needles are not asked for |
  | `babilong_qa1` | The latest fact counts, and everyone has been to every room |
  | `babilong_qa3` | Three facts must be joined, and everyone has carried every object |
  | `multivalue` | RULER's test of finding every value of a key, among keys that share its words and have as many |
  | `key_value` | Lost in the Middle's test, with 8 keys that differ in one digit |
  | `uuid_chain` | Each look-up gives the next key, among 8 chains |
  | `vt` | RULER's variable tracking. With one chain, listing every variable would solve it |
  | `mrcr` | Cited in model reports: the order of 8 like requests decides. The first and the last are not asked for |
  | `graphwalks_bfs` | Cited in model reports: each edge found leads to others, and some lead back |
  | `graphwalks_parents` | Cited with it: every edge to a node must be found |
  | `association` | Matching words does not find the needle |
  | `aggregation` | Records all over the list must be found, classified and counted |
  | `kinship` | Generations must be counted along 4 to 8 facts, in a haystack of nothing but their like |
  | `overwrites` | Earlier values of the same key interfere with the last |

  A config has 24 rows, so compare models by their mean over the tasks at a length, which rests on 480.
  For a close look at one task, use its own dataset, or derive one with more `--samples`.

  ## How full the window is

  A length is a window to fit, and vocabularies differ in how many tokens they make of one text.
  The table gives a prompt at 128k as a share of 131,072 tokens, as the mean of two rows.

  | Task | gpt2 | SmolLM2 | Llama 3.1 | Qwen3 | Gemma 3 |
  |---|--:|--:|--:|--:|--:|
  | `lrt_ordered` | 67% | 97% | 53% | 74% | 83% |
  | `lrt_shuffled` | 67% | 97% | 53% | 74% | 83% |
  | `longchat` | 80% | 97% | 58% | 71% | 80% |
  | `kamradt` | 94% | 97% | 93% | 95% | 94% |
  | `arize` | 94% | 97% | 93% | 95% | 94% |
  | `arize_money` | 95% | 97% | 94% | 96% | 94% |
  | `lwm` | 94% | 97% | 93% | 95% | 94% |
  | `babilong_qa1` | 94% | 97% | 93% | 95% | 94% |
  | `babilong_qa3` | 94% | 97% | 93% | 95% | 94% |
  | `multivalue` | 93% | 97% | 92% | 95% | 94% |
  | `key_value` | 73% | 97% | 67% | 92% | 96% |
  | `uuid_chain` | 94% | 97% | 94% | 95% | 94% |
  | `vt` | 97% | 97% | 93% | 93% | 97% |
  | `mrcr` | 94% | 96% | 92% | 93% | 92% |
  | `graphwalks_bfs` | 68% | 96% | 67% | 95% | 95% |
  | `graphwalks_parents` | 68% | 96% | 67% | 95% | 95% |
  | `association` | 94% | 97% | 93% | 95% | 94% |
  | `aggregation` | 69% | 96% | 74% | 93% | 95% |
  | `kinship` | 92% | 96% | 85% | 85% | 86% |
  | `overwrites` | 96% | 93% | 94% | 94% | 79% |

  The last three columns are counted as `hayrick fit` does, with each model's chat template, on a third party's copy
  of its tokenizer. Every row was counted under these three, and none overflows its window with its answer budget.
  A smaller vocabulary, such as Llama 2's, needs more tokens: run `hayrick fit` for your model. Where the share is
  low, a score at 128k says less than its name; `hayrick build standard --tokenizer MODEL` fills the window of one
  model.
