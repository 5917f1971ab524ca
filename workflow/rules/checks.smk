# The input check, which every job that is due to run waits for.
#
# Each part reports its problems without failing, so that `check` can show them all at once.


rule check_language:
    output:
        f"{RUN}/checks/languages/{{language}}.json",
    log:
        f"{LOGS}/check_language/{{language}}.log",
    benchmark:
        f"{TIMES}/check_language/{{language}}.tsv"
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1500, 60, text_mb),
        runtime=grow(10, 0.001, language_photos),
    params:
        language=lambda w: CONFIG.languages[w.language],
        cache_dir=CONFIG.cache_dir,
        seed=CONFIG.seed,
    script:
        "../scripts/check_language.py"


rule check_dictionary:
    """A pair's gold dictionary, by its number from 0."""
    input:
        languages=of_both_sides(rules.check_language.output[0]),
    output:
        f"{RUN}/checks/dictionaries/{{pair}}.{{dictionary}}.json",
    log:
        f"{LOGS}/check_dictionary/{{pair}}.{{dictionary}}.log",
    benchmark:
        f"{TIMES}/check_dictionary/{{pair}}.{{dictionary}}.tsv"
    wildcard_constraints:
        dictionary=r"\d+",
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1000, 20),
    params:
        file=lambda w: PAIRS[w.pair].settings.gold[int(w.dictionary)],
        sides=tokenized_sides,
    script:
        "../scripts/check_dictionary.py"


rule check:
    input:
        reports=[
            *expand(rules.check_language.output, language=CONFIG.languages),
            *expand(rules.check_language_model.output, language=CONFIG.translation.arpa),
            *expand(rules.check_known.output, pair=pairs_with("known")),
            *expand(rules.check_parallel.output, pair=pairs_with("parallel", "dev", "test")),
            *(
                rules.check_dictionary.output[0].format(pair=name, dictionary=number)
                for name, pair in CONFIG.pairs.items()
                for number in range(len(pair.gold))
            ),
        ],
    output:
        f"{RUN}/checks/summary.json",
    log:
        f"{LOGS}/check.log",
    benchmark:
        f"{TIMES}/check.tsv"
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(300, 10),
    script:
        "../scripts/check.py"


rule record_settings:
    output:
        f"{RUN}/settings.json",
    log:
        f"{LOGS}/record_settings.log",
    benchmark:
        f"{TIMES}/record_settings.tsv"
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(200),
    params:
        settings=lambda w: CONFIG.model_dump(mode="json"),
    script:
        "../scripts/record_settings.py"
