name: standard_large
version: 2.0.0
changes: >-
  Each prompt but those of MRCR and Graphwalks asks for a last line with the answer. Word pairs can no longer
  offend, and the prose is screened more strictly. An asked needle no longer differs from its distractors by its
  place or its look-alikes. The bAbI stories, `kinship`, `graphwalks_bfs` and `mrcr` no longer yield to simple
  rules, `aggregation` has one range of answers at every length, and the prompts of the LRT and `kamradt` ask for
  what is scored.
title: The Hayrick standard suite, 256k to 1M
description: The twenty tasks of the standard suite, for windows of 256k to 1M tokens.
license: apache-2.0
year: 2026
seed: 1225
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
lengths: [256k, 512k, 1M]
# No needle stands at the very start or end, where a model finds it without reading.
depths: [6, 14, 22, 30, 38, 46, 54, 62, 70, 78, 86, 94]
samples: 12
reserve: 4096
formats: [parquet]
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
  graphwalks_bfs: {variant: graphwalks, operation: bfs, clique: 3, empty: 0.08}
  graphwalks_parents: {variant: graphwalks, operation: parents, empty: 0.08}
  association: {variant: association}
  aggregation: {variant: aggregation}
  kinship: {variant: kinship, hops: 8}
  overwrites: {variant: overwrites, asked: 3, distractors: 5, updates: 12}
card: |
  The card of `standard` gives the reason for each task, and how full its prompts make a window under other vocabularies.
  A config has 12 rows, so compare models by their mean over the tasks at a length, which rests on 240.
