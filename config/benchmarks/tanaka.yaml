# Translation: 50,000 tokenized Japanese-English pairs, with 500 to tune on and 500 to test.
# Run with `--config data_dir=DIR`; docs/benchmarks.md describes the data.
run: tanaka

languages:
  ja: {tokenizer: {method: whitespace}}
  en: {tokenizer: {method: whitespace}}

pairs:
  ja-en:
    parallel: {source: tanaka/train.ja, target: tanaka/train.en}
    dev: {source: tanaka/dev.ja, target: tanaka/dev.en}
    test: {source: tanaka/test.ja, target: tanaka/test.en}
