# The paper's text: the captions of 14,500 photos a side, a quarter of them with their photo.
# Run with `--config data_dir=DIR`; docs/benchmarks.md describes the data.
run: all-captions

languages:
  en:
    captions: multi30k/task2/raw/train.*.en.gz
    image_list: multi30k/task2/image_splits/train_images.txt
    only_images: splits/english.txt
    images: photos
    missing_images: keep
    validation:
      captions: multi30k/task2/raw/val.*.en.gz
      image_list: multi30k/task2/image_splits/val_images.txt
    test:
      captions: multi30k/task2/raw/test_2016.*.en.gz
      image_list: multi30k/task2/image_splits/test_2016_images.txt
  de:
    captions: multi30k/task2/raw/train.*.de.gz
    image_list: multi30k/task2/image_splits/train_images.txt
    only_images: splits/other.txt
    images: photos
    missing_images: keep
    validation:
      captions: multi30k/task2/raw/val.*.de.gz
      image_list: multi30k/task2/image_splits/val_images.txt
    test:
      captions: multi30k/task2/raw/test_2016.*.de.gz
      image_list: multi30k/task2/image_splits/test_2016_images.txt
  fr:
    captions: multi30k/task1/raw/train.fr.gz
    image_list: multi30k/task1/image_splits/train.txt
    only_images: splits/other.txt
    images: photos
    missing_images: keep
    validation:
      captions: multi30k/task1/raw/val.fr.gz
      image_list: multi30k/task1/image_splits/val.txt
    test:
      captions: multi30k/task1/raw/test_2016_flickr.fr.gz
      image_list: multi30k/task1/image_splits/test_2016_flickr.txt

pairs:
  de-en:
    gold:
      - testsets/photos.de-en.muse.tsv  # first, so that the others are also scored without its words
      - testsets/all-captions.de-en.mmid.tsv
      - testsets/all-captions.de-en.bergsma.tsv
    test:
      source: multi30k/task1/raw/test_2016_flickr.de.gz
      target: multi30k/task1/raw/test_2016_flickr.en.gz
  fr-en:
    gold: testsets/all-captions.fr-en.mmid.tsv
    test:
      source: multi30k/task1/raw/test_2016_flickr.fr.gz
      target: multi30k/task1/raw/test_2016_flickr.en.gz
