# Word alignment: 50,447 English-French pairs, the first 447 with gold links.
# Run with `--config data_dir=DIR`; docs/benchmarks.md describes the data.
run: hansards

languages:
  en: {tokenizer: {method: whitespace}}
  fr: {tokenizer: {method: whitespace}}

pairs:
  en-fr:
    parallel: {source: hansards/bench.en, target: hansards/bench.fr}
    gold_links: hansards/gold.en-fr
