# The `mp` rows of the paper's Table 6: multi30k.yaml without attention.
run: multi30k-mean-pooling

languages:
  en:
    captions: multi30k/task2/raw/train.*.en.gz
    image_list: multi30k/task2/image_splits/train_images.txt
    images: flickr30k-images
    part: {index: 1, of: 2}
    validation:
      captions: multi30k/task2/raw/val.*.en.gz
      image_list: multi30k/task2/image_splits/val_images.txt
    test:
      captions: multi30k/task2/raw/test_2016.*.en.gz
      image_list: multi30k/task2/image_splits/test_2016_images.txt
  de:
    captions: multi30k/task2/raw/train.*.de.gz
    image_list: multi30k/task2/image_splits/train_images.txt
    images: flickr30k-images
    part: {index: 2, of: 2}
    validation:
      captions: multi30k/task2/raw/val.*.de.gz
      image_list: multi30k/task2/image_splits/val_images.txt
    test:
      captions: multi30k/task2/raw/test_2016.*.de.gz
      image_list: multi30k/task2/image_splits/test_2016_images.txt
  fr:
    captions: multi30k/task1/raw/train.fr.gz
    image_list: multi30k/task1/image_splits/train.txt
    images: flickr30k-images
    part: {index: 2, of: 2}
    min_count: 3  # gives the vocabulary of the paper's Table 1
    validation:
      captions: multi30k/task1/raw/val.fr.gz
      image_list: multi30k/task1/image_splits/val.txt
    test:
      captions: multi30k/task1/raw/test_2016_flickr.fr.gz
      image_list: multi30k/task1/image_splits/test_2016_flickr.txt

pairs:
  de-en:
    gold:
      - dictionaries/mmid/dict.de
      - {path: dictionaries/bergsma/pictureWords.de.txt, encoding: latin-1, first: en}
  fr-en: {gold: dictionaries/mmid/dict.fr}

# The paper's settings. It states no dropout, weight decay or attention width.
encoder: {model: resnet152.tv_in1k, precision: float32}
captioner:
  width: 512
  attention_width: 512
  pooling: mean
  output_bias: false
  dropout: 0
  epochs: 100
  batch_size: 128
  captions_per_photo: 1
  learning_rate: 1e-4
  schedule: constant
  weight_decay: 0
  precision: float32
localization: {max_occurrences: null, precision: float32}
ranking: {similarity: cosine}
method: fused
