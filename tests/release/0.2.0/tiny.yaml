{
 "name": "tiny",
 "version": "1.0.0",
 "tokenizer": "words.json",
 "haystack": {
  "path": "prose.txt",
  "license": "mit"
 },
 "lengths": [
  512
 ],
 "depths": [
  20,
  80
 ],
 "samples": 2,
 "tasks": {
  "city": {
   "variant": "arize"
  },
  "lines": {
   "variant": "lrt"
  }
 },
 "system": "You answer briefly.",
 "splits": {
  "train": {
   "samples": 1
  }
 }
}