# Self-learning: `quick` from the photos and captions, and `refined` with the captioner too.

VERDICT = f"{PAIR}/verdicts/{{method}}.json"


rule check_known:
    input:
        languages=of_both_sides(f"{RUN}/checks/languages/{{language}}.json"),
    output:
        f"{RUN}/checks/known/{{pair}}.json",
    log:
        f"{LOGS}/check_known/{{pair}}.log",
    benchmark:
        f"{TIMES}/check_known/{{pair}}.tsv"
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1000, 20),
    params:
        file=lambda w: PAIRS[w.pair].settings.known,
        sides=tokenized_sides,
    script:
        "../scripts/check_known.py"


rule refine:
    input:
        captions=of_both_sides(CAPTIONS),
        vocabularies=of_both_sides(VOCABULARY),
        features=rules.features.output,
        words=lambda w: of_both_sides(WORDS)(w) if w.method == "refined" else [],
    output:
        scores=SCORES,
        table=METHOD,
        verdict=VERDICT,
    log:
        f"{LOGS}/refine/{{pair}}.{{method}}.log",
    benchmark:
        f"{TIMES}/refine/{{pair}}.{{method}}.tsv"
    wildcard_constraints:
        method="quick|refined",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(2000, 40),
        runtime=grow(15, 1),
    params:
        folders=lambda w: image_folders(sides(w)),
        features=FEATURES,
        settings=CONFIG.refinement,
        known=lambda w: PAIRS[w.pair].settings.known,
        sides=tokenized_sides,
    script:
        "../scripts/refine.py"
