# The captioner is trained, and Algorithm 1 reads each word's vectors out of it.


rule train:
    input:
        captions=of_trained_languages(CAPTIONS),
        vocabularies=of_trained_languages(VOCABULARY),
        features=rules.features.output,
    output:
        model=f"{CAPTIONER}/model.safetensors",
        curve=f"{CAPTIONER}/curve.json",
    log:
        f"{LOGS}/train/{{captioner}}.log",
    benchmark:
        f"{TIMES}/train/{{captioner}}.tsv"
    priority: 10
    conda:
        ENV
    threads: 8
    resources:
        gpu=GPUS,
        mem_mb=grow(4000, 30),
        runtime=grow(30, 1.5 * (CONFIG.captioner.epochs or 8)),
    params:
        folders=lambda w: image_folders(trained_languages(w)),
        features=FEATURES,
        settings=CONFIG.captioner,
        seed=CONFIG.seed,
    script:
        "../scripts/train.py"


JOINT_MODEL = f"{RUN}/captioners/joint/model.safetensors"


rule localize:
    input:
        model=JOINT_MODEL,
        captions=CAPTIONS,
        vocabulary=VOCABULARY,
    output:
        occurrences=temp(f"{LANGUAGE}/shards/{{shard}}.parquet"),
        sums=temp(f"{LANGUAGE}/shards/{{shard}}.safetensors"),
    log:
        f"{LOGS}/localize/{{language}}.{{shard}}.log",
    benchmark:
        f"{TIMES}/localize/{{language}}.{{shard}}.tsv"
    conda:
        ENV
    threads: 4
    resources:
        gpu=GPUS,
        mem_mb=grow(2500, 30),
        runtime=grow(15, 0.02, lambda w: language_photos(w) / language_shards(w)),
    params:
        folder=lambda w: CONFIG.languages[w.language].images,
        features=FEATURES,
        settings=CONFIG.localization,
        seed=CONFIG.seed,
        shards=language_shards,
    script:
        "../scripts/localize.py"


rule gather_words:
    input:
        model=JOINT_MODEL,
        vocabulary=VOCABULARY,
        occurrences=of_language_shards(rules.localize.output.occurrences),
        sums=of_language_shards(rules.localize.output.sums),
    output:
        words=f"{LANGUAGE}/words.parquet",
        occurrences=f"{LANGUAGE}/occurrences.parquet",
    log:
        f"{LOGS}/gather_words/{{language}}.log",
    benchmark:
        f"{TIMES}/gather_words/{{language}}.tsv"
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1500),
    script:
        "../scripts/gather_words.py"


rule generate_captions:
    """Captions for a language's test photos or, without any, its validation photos."""
    input:
        model=rules.train.output.model,
        captions=CAPTIONS,
        vocabulary=VOCABULARY,
    output:
        f"{CAPTIONER}/captions/{{language}}.parquet",
    log:
        f"{LOGS}/generate_captions/{{captioner}}.{{language}}.log",
    benchmark:
        f"{TIMES}/generate_captions/{{captioner}}.{{language}}.tsv"
    conda:
        ENV
    threads: 1
    resources:
        gpu=GPUS,
        mem_mb=grow(2500, 10),
        runtime=grow(20, 0.1),
    params:
        folder=lambda w: CONFIG.languages[w.language].images,
        features=FEATURES,
        settings=CONFIG.beam,
    script:
        "../scripts/generate_captions.py"


WORDS = rules.gather_words.output.words
