# Dictionaries and captions are scored. Gold enters here, and nowhere before.


rule gather_gold:
    input:
        captions=of_captioned_sides(CAPTIONS),
        vocabularies=of_captioned_sides(VOCABULARY),
        bitext=lambda w: [] if CONFIG.is_captioned(PAIRS[w.pair]) else BITEXT,
    output:
        f"{PAIR}/gold-words.json",
    log:
        f"{LOGS}/gather_gold/{{pair}}.log",
    benchmark:
        f"{TIMES}/gather_gold/{{pair}}.tsv"
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1000, 20),
    params:
        gold=lambda w: PAIRS[w.pair].gold,
        known=lambda w: PAIRS[w.pair].settings.known,
        sides=tokenized_sides,
    script:
        "../scripts/gather_gold.py"


rule evaluate_lexicon:
    input:
        scores=SCORES,
        table=METHOD,
        gold=rules.gather_gold.output[0],
    output:
        f"{PAIR}/metrics/{{method}}.json",
    log:
        f"{LOGS}/evaluate_lexicon/{{pair}}.{{method}}.log",
    benchmark:
        f"{TIMES}/evaluate_lexicon/{{pair}}.{{method}}.tsv"
    wildcard_constraints:
        method=one_of(METHODS),
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1000, 5),
    params:
        resamples=CONFIG.evaluation.resamples,
    script:
        "../scripts/evaluate_lexicon.py"


rule gather_metrics:
    input:
        methods=lambda w: expand(
            rules.evaluate_lexicon.output, pair=w.pair, method=CONFIG.methods(PAIRS[w.pair])
        ),
    output:
        report(f"{PAIR}/metrics.json", category="Scores", labels={"pair": "{pair}"}),
    log:
        f"{LOGS}/gather_metrics/{{pair}}.log",
    benchmark:
        f"{TIMES}/gather_metrics/{{pair}}.tsv"
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(300, 10),
    params:
        methods=lambda w: CONFIG.methods(PAIRS[w.pair]),
        default=lambda w: CONFIG.default_method(PAIRS[w.pair]),
    script:
        "../scripts/gather_metrics.py"


rule evaluate_captions:
    input:
        generated=rules.generate_captions.output[0],
        references=CAPTIONS,
    output:
        f"{CAPTIONER}/metrics/{{language}}.json",
    log:
        f"{LOGS}/evaluate_captions/{{captioner}}.{{language}}.log",
    benchmark:
        f"{TIMES}/evaluate_captions/{{captioner}}.{{language}}.tsv"
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(3000, 20),
        runtime=grow(15),
    params:
        meteor=CONFIG.evaluation.meteor,
    script:
        "../scripts/evaluate_captions.py"
