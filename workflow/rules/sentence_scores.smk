# Links and translations are scored against gold.


rule evaluate_links:
    input:
        LINKS,
    output:
        f"{PAIR}/metrics/alignment-{{model}}.json",
    log:
        f"{LOGS}/evaluate_links/{{pair}}.{{model}}.log",
    benchmark:
        f"{TIMES}/evaluate_links/{{pair}}.{{model}}.tsv"
    wildcard_constraints:
        pair=one_of(pairs_with("gold_links")),
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(500, 20),
    params:
        gold=lambda w: PAIRS[w.pair].settings.gold_links,
    script:
        "../scripts/evaluate_links.py"


rule evaluate_translations:
    input:
        TRANSLATIONS,
    output:
        f"{PAIR}/metrics/translation-{{system}}.json",
    log:
        f"{LOGS}/evaluate_translations/{{pair}}.{{system}}.log",
    benchmark:
        f"{TIMES}/evaluate_translations/{{pair}}.{{system}}.tsv"
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1000, 500),
    params:
        files=lambda w: PAIRS[w.pair].settings.test,
        sides=tokenized_sides,
        resamples=CONFIG.evaluation.resamples,
    script:
        "../scripts/evaluate_translations.py"


rule compare_translations:
    """Paired bootstrap tests between a pair's systems."""
    input:
        systems=lambda w: expand(
            TRANSLATIONS, pair=w.pair, system=PAIRS[w.pair].settings.tested_systems
        ),
    output:
        f"{PAIR}/metrics/translations.json",
    log:
        f"{LOGS}/compare_translations/{{pair}}.log",
    benchmark:
        f"{TIMES}/compare_translations/{{pair}}.tsv"
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1000, 500),
    params:
        files=lambda w: PAIRS[w.pair].settings.test,
        sides=tokenized_sides,
        resamples=CONFIG.evaluation.resamples,
    script:
        "../scripts/compare_translations.py"


ALIGNMENTS = [
    *expand(LINKS, pair=pairs_with("parallel"), model=CONFIG.alignment.models),
    *expand(
        rules.evaluate_links.output, pair=pairs_with("gold_links"), model=CONFIG.alignment.models
    ),
]
TRANSLATION_SCORES = [
    path.format(pair=name, system=system)
    for name, pair in CONFIG.pairs.items()
    for system in pair.tested_systems
    for path in (*rules.evaluate_translations.output, *rules.compare_translations.output)
]
