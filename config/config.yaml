# The demo: synthetic scenes, drawn on the first run, with different images for each language.
run: demo
demo: {images_per_language: 400}
data_dir: results/demo/data

languages:
  en: {captions: en/captions.tsv, images: en/images}
  de: {captions: de/captions.tsv, images: de/images}
  fr: {captions: fr/captions.tsv, images: fr/images}
  ja: {captions: ja/captions.tsv, images: ja/images}

pairs:
  de-en:
    gold: gold/de-en.tsv
    # For the translator and the method `aligned`. The dictionary does not see it.
    parallel: {source: parallel/train.de, target: parallel/train.en}
    test: {source: parallel/test.de, target: parallel/test.en}
    systems: best
  fr-en: {gold: gold/fr-en.tsv}
  ja-en: {gold: gold/ja-en.tsv}

compare: [cnn-mean, fused, aligned]  # without this line, every method
alignment: {models: best}
evaluation: {meteor: false}  # it needs Java
