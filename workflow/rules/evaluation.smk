"""Dictionaries and captions are scored. Gold enters here, and nowhere before."""


rule gather_gold:
    input:
        captions=of_captioned_sides(CAPTIONS),
        vocabularies=of_captioned_sides(VOCABULARY),
        bitext=lambda w: [] if CONFIG.is_captioned(PAIRS[w.pair]) else BITEXT,
    output:
        PAIR + "/gold-words.json",
    log:
        LOGS + "/gather_gold/{pair}.log",
    benchmark:
        TIMES + "/gather_gold/{pair}.tsv"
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
        PAIR + "/metrics/{method}.json",
    log:
        LOGS + "/evaluate_lexicon/{pair}.{method}.log",
    benchmark:
        TIMES + "/evaluate_lexicon/{pair}.{method}.tsv"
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
        report(PAIR + "/metrics.json", category="Scores", labels={"pair": "{pair}"}),
    log:
        LOGS + "/gather_metrics/{pair}.log",
    benchmark:
        TIMES + "/gather_metrics/{pair}.tsv"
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
        CAPTIONER + "/metrics/{language}.json",
    log:
        LOGS + "/evaluate_captions/{captioner}.{language}.log",
    benchmark:
        TIMES + "/evaluate_captions/{captioner}.{language}.tsv"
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
