# Four languages into English, from 3,496 Flickr photos a side. No photo is on both sides.
# Run with `--config data_dir=DIR`; docs/benchmarks.md describes the data.
run: photos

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
  fr:
    captions: multi30k/task1/raw/train.fr.gz
    image_list: multi30k/task1/image_splits/train.txt
    only_images: splits/other.txt
    images: photos
    missing_images: drop
    validation:
      captions: multi30k/task1/raw/val.fr.gz
      image_list: multi30k/task1/image_splits/val.txt
    test:
      captions: multi30k/task1/raw/test_2016_flickr.fr.gz
      image_list: multi30k/task1/image_splits/test_2016_flickr.txt
  cs:
    captions: multi30k/task1/raw/train.cs.gz
    image_list: multi30k/task1/image_splits/train.txt
    only_images: splits/other.txt
    images: photos
    missing_images: drop
    validation:
      captions: multi30k/task1/raw/val.cs.gz
      image_list: multi30k/task1/image_splits/val.txt
    test:
      captions: multi30k/task1/raw/test_2016_flickr.cs.gz
      image_list: multi30k/task1/image_splits/test_2016_flickr.txt
  zh:
    captions: flickr8k-cn/flickr8kzhc.caption.txt
    image_name: '^[0-9]+'
    only_images: splits/other.txt
    images: photos
    missing_images: drop
    validation: {only_images: multi30k/task1/image_splits/val.txt}
    test: {only_images: multi30k/task1/image_splits/test_2016_flickr.txt}

pairs:
  de-en: {gold: testsets/photos.de-en.muse.tsv}
  fr-en: {gold: testsets/photos.fr-en.muse.tsv}
  cs-en: {gold: testsets/photos.cs-en.muse.tsv}
  zh-en: {gold: testsets/photos.zh-en.muse.tsv}
