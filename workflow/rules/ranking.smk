# Word vectors become ranked translations, by the paper's methods and its baselines.


rule rank_by_captioner:
    input:
        words=of_both_sides(WORDS),
    output:
        scores=SCORES,
        table=METHOD,
    log:
        f"{LOGS}/rank_by_captioner/{{pair}}.{{method}}.log",
    benchmark:
        f"{TIMES}/rank_by_captioner/{{pair}}.{{method}}.tsv"
    wildcard_constraints:
        method="linguistic|visual|fused",
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1000, 5),
    params:
        settings=CONFIG.ranking,
    script:
        "../scripts/rank_by_captioner.py"


rule rank_by_photos:
    input:
        captions=of_both_sides(CAPTIONS),
        vocabularies=of_both_sides(VOCABULARY),
        features=rules.features.output,
    output:
        scores=SCORES,
        table=METHOD,
    log:
        f"{LOGS}/rank_by_photos/{{pair}}.{{method}}.log",
    benchmark:
        f"{TIMES}/rank_by_photos/{{pair}}.{{method}}.tsv"
    wildcard_constraints:
        method="cnn-mean|cnn-avgmax",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1500, 150),
        runtime=grow(10, 3),
    params:
        folders=lambda w: image_folders(sides(w)),
        features=FEATURES,
        settings=CONFIG.ranking,
    script:
        "../scripts/rank_by_photos.py"


rule lexicon:
    """The default method's dictionary. The config chooses it, and gold never does."""
    input:
        table=lambda w: METHOD.format(pair=w.pair, method=CONFIG.default_method(PAIRS[w.pair])),
    output:
        f"{PAIR}/lexicon.tsv",
    log:
        f"{LOGS}/lexicon/{{pair}}.log",
    benchmark:
        f"{TIMES}/lexicon/{{pair}}.tsv"
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(200),
    script:
        "../scripts/lexicon.py"
