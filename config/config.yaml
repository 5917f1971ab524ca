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
  de-en: {gold: gold/de-en.tsv}
  fr-en: {gold: gold/fr-en.tsv}
  ja-en: {gold: gold/ja-en.tsv}

evaluation: {meteor: false}  # it needs Java
