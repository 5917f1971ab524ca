# Chen, Jin and Hauptmann (2019) on COCO and STAIR. README.md here says where the data comes from.
run: coco-stair

languages:
  en:
    captions: annotations/captions_*2014.json
    images: coco
    only_images: karpathy/train.txt
    part: {index: 1, of: 2}
    validation: {only_images: karpathy/val.txt}
    test: {only_images: karpathy/test.txt}
  ja:
    captions: [stair/stair_captions_v1.2_train.json, stair/stair_captions_v1.2_val.json]
    images: coco
    only_images: karpathy/train.txt
    part: {index: 2, of: 2}
    validation: {only_images: karpathy/val.txt}
    test: {only_images: karpathy/test.txt}

pairs:
  ja-en: {gold: dictionaries/muse/ja-en.txt}

# The paper's settings. It states no dropout, weight decay or attention width.
encoder: {model: resnet152.tv_in1k, precision: float32}
captioner:
  width: 512
  attention_width: 512
  pooling: attention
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
