name: standard_zh
version: 1.0.0
license: apache-2.0
year: 2026
seed: 1225
language: zh
tokenizer: HuggingFaceTB/SmolLM3-3B@fcdab600285a1a9288ed2b08a38e2499bb9cca79
lengths: [4k, 8k, 16k, 32k, 64k, 128k]
depths: [6, 14, 22, 30, 38, 46, 54, 62, 70, 78, 86, 94]
samples: 24
reserve: 512
tasks:
  lrt_ordered: {variant: lrt, order: ordered, distractors: 2, decoys: 11}
  lrt_shuffled: {variant: lrt, order: shuffled, distractors: 2, decoys: 11}
  longchat: {variant: longchat, distractors: 35}
  key_value: {variant: key_value, distractors: 7}
  vt: {variant: vt, chains: 8}
  graphwalks_bfs: {variant: graphwalks, operation: bfs, clique: 3, empty: 0.08, reserve: 1024}
  graphwalks_parents: {variant: graphwalks, operation: parents, empty: 0.08, reserve: 1024}
  kinship: {variant: kinship, hops: 8, reserve: 1024}
  overwrites: {variant: overwrites, asked: 3, distractors: 5, updates: 12, reserve: 768}
