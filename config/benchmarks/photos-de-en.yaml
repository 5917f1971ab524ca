# The German and English of `photos` alone: for timings, seeds and variants of the captioner.
# Run with `--config data_dir=DIR`; docs/benchmarks.md describes the data.
run: photos-de-en

languages:
  en:
    captions: multi30k/task2/raw/train.*.en.gz
    image_list: multi30k/task2/image_splits/train_images.txt
    only_images: splits/english.txt
    images: photos
    missing_images: drop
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
    missing_images: drop
    validation:
      captions: multi30k/task2/raw/val.*.de.gz
      image_list: multi30k/task2/image_splits/val_images.txt
    test:
      captions: multi30k/task2/raw/test_2016.*.de.gz
      image_list: multi30k/task2/image_splits/test_2016_images.txt

pairs:
  de-en: {gold: testsets/photos.de-en.muse.tsv}
