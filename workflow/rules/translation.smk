# The translator `best`, from parallel text or by back-translation, and every system's output.

TRANSLATING, BACK_TRANSLATING = CONFIG.translation, CONFIG.translation.back_translation
STARTING_LEXICON = SCORES.replace("{method}", BACK_TRANSLATING.lexicon)
SYNTHETIC = f"{PAIR}/parallel/synthetic.safetensors"
TRAINING_PAIRS = lambda w: BITEXT if PAIRS[w.pair].settings.parallel else SYNTHETIC


rule check_language_model:
    output:
        f"{RUN}/checks/language-models/{{language}}.json",
    log:
        f"{LOGS}/check_language_model/{{language}}.log",
    benchmark:
        f"{TIMES}/check_language_model/{{language}}.tsv"
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1000, 60, lambda w: files_mb([TRANSLATING.arpa[w.language]])),
        runtime=grow(15),
    params:
        arpa=lambda w: TRANSLATING.arpa[w.language],
    script:
        "../scripts/check_language_model.py"


rule back_translate:
    input:
        captions=of_both_sides(CAPTIONS),
        vocabularies=of_both_sides(VOCABULARY),
        lexicon=STARTING_LEXICON,
    output:
        SYNTHETIC,
    log:
        f"{LOGS}/back_translate/{{pair}}.log",
    benchmark:
        f"{TIMES}/back_translate/{{pair}}.tsv"
    conda:
        ENV
    threads: 8
    resources:
        mem_mb=grow(2000, 40),
        runtime=grow(15, 0.5),
    params:
        settings=BACK_TRANSLATING,
        seed=CONFIG.seed,
    script:
        "../scripts/back_translate.py"


rule rank_by_back_translation:
    input:
        captions=of_both_sides(CAPTIONS),
        vocabularies=of_both_sides(VOCABULARY),
        lexicon=STARTING_LEXICON,
        synthetic=SYNTHETIC,
    output:
        scores=SCORES,
        table=METHOD,
        verdict=VERDICT,
    log:
        f"{LOGS}/rank_by_back_translation/{{pair}}.{{method}}.log",
    benchmark:
        f"{TIMES}/rank_by_back_translation/{{pair}}.{{method}}.tsv"
    wildcard_constraints:
        method="bootstrapped",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1500, 10),
        runtime=grow(10, 0.1),
    script:
        "../scripts/rank_by_back_translation.py"


rule train_network:
    input:
        TRAINING_PAIRS,
    output:
        f"{PAIR}/networks/best.safetensors",
    log:
        f"{LOGS}/train_network/{{pair}}.log",
    benchmark:
        f"{TIMES}/train_network/{{pair}}.tsv"
    conda:
        ENV
    threads: 4
    resources:
        mem_mb=grow(2000, 30),
        runtime=grow(20, 5),
        gpu=GPUS,
    params:
        settings=TRANSLATING.network,
        synthetic=lambda w: not PAIRS[w.pair].settings.parallel,
        device=CONFIG.device,
        seed=CONFIG.seed,
    script:
        "../scripts/train_network.py"


rule train_best:
    input:
        pairs=TRAINING_PAIRS,
        aligner=lambda w: (
            ALIGNER.replace("{model}", "best") if PAIRS[w.pair].settings.parallel else []
        ),
        network=rules.train_network.output,
        dev=lambda w: DEV_SENTENCES if PAIRS[w.pair].settings.dev else [],
        # With parallel text, captions are left out unless the language has plain text too.
        text=lambda w: (
            [path.format(language=sides(w)[1]) for path in (CAPTIONS, VOCABULARY)]
            if CONFIG.languages[sides(w)[1]].text or not PAIRS[w.pair].settings.parallel
            else []
        ),
    output:
        TRANSLATOR.replace("{system}", "best"),
    log:
        f"{LOGS}/train_best/{{pair}}.log",
    benchmark:
        f"{TIMES}/train_best/{{pair}}.tsv"
    conda:
        ENV
    threads: 8
    resources:
        mem_mb=grow(2000, 80),
        runtime=grow(15, 0.5),
    params:
        settings=TRANSLATING.model_copy(update={"arpa": {}, "back_translation": None}),
        arpa=lambda w: TRANSLATING.arpa.get(sides(w)[1]),
        sides=tokenized_sides,
    script:
        "../scripts/train_best.py"


rule export_language_model:
    """The model of target words inside `best`, for other tools."""
    input:
        rules.train_best.output,
    output:
        f"{PAIR}/language-model.arpa",
    log:
        f"{LOGS}/export_language_model/{{pair}}.log",
    benchmark:
        f"{TIMES}/export_language_model/{{pair}}.tsv"
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1000, 15),
        runtime=grow(10),
    script:
        "../scripts/export_language_model.py"


rule translate:
    input:
        translator=TRANSLATOR,
        sentences=TEST_SENTENCES,
    output:
        TRANSLATIONS,
    log:
        f"{LOGS}/translate/{{pair}}.{{system}}.log",
    benchmark:
        f"{TIMES}/translate/{{pair}}.{{system}}.tsv"
    conda:
        ENV
    threads: 8
    resources:
        mem_mb=grow(1500, 10),
        runtime=grow(15, 0.2),
    script:
        "../scripts/translate.py"
