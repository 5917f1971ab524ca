# Captions become tokens and a vocabulary.


rule tokenize:
    output:
        captions=f"{LANGUAGE}/captions.parquet",
        vocabulary=f"{LANGUAGE}/vocabulary.parquet",
    log:
        f"{LOGS}/tokenize/{{language}}.log",
    benchmark:
        f"{TIMES}/tokenize/{{language}}.tsv"
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1000, 60, text_mb),
        runtime=grow(10, 0.5, text_mb),
    params:
        language=lambda w: CONFIG.languages[w.language],
        cache_dir=CONFIG.cache_dir,
        seed=CONFIG.seed,
    script:
        "../scripts/tokenize_language.py"


CAPTIONS, VOCABULARY = rules.tokenize.output.captions, rules.tokenize.output.vocabulary
