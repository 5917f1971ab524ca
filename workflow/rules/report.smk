# The report: a dictionary to search and review, and the run's results.


rule illustrate_words:
    """Apart from the page, so that a review or a new gold file makes no thumbnail again."""
    input:
        captions=expand(CAPTIONS, language=CONFIG.captioned),
        vocabularies=expand(VOCABULARY, language=CONFIG.captioned),
        occurrences=expand(rules.gather_words.output.occurrences, language=TRAINED),
    output:
        folder=directory(f"{RUN}/report/languages"),
        # Snakemake tells a touched file from a changed one, but not a touched folder.
        digest=f"{RUN}/.illustrations.digest",
    log:
        f"{LOGS}/illustrate_words.log",
    benchmark:
        f"{TIMES}/illustrate_words.tsv"
    conda:
        ENV
    threads: 4
    resources:
        mem_mb=grow(1500, 40),
        runtime=grow(20),
    params:
        folders=image_folders(CONFIG.captioned),
        settings=CONFIG.report.model_dump(exclude={"candidates"}),
    script:
        "../scripts/illustrate_words.py"


rule sample_chunks:
    input:
        translator=TRANSLATOR,
        sentences=TEST_SENTENCES,
    output:
        f"{PAIR}/chunks/{{system}}.json",
    log:
        f"{LOGS}/sample_chunks/{{pair}}.{{system}}.log",
    benchmark:
        f"{TIMES}/sample_chunks/{{pair}}.{{system}}.tsv"
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1500, 10),
        runtime=grow(15),
    script:
        "../scripts/sample_chunks.py"


rule report:
    input:
        rules.record_settings.output,
        rules.check.output,
        ancient(rules.illustrate_words.output.folder),
        rules.illustrate_words.output.digest,
        LEXICONS,
        [SCORES.format(pair=p, method=CONFIG.default_method(PAIRS[p])) for p in CONFIG.pairs],
        expand(rules.gather_gold.output + rules.gather_metrics.output, pair=CONFIG.pairs),
        expand(rules.train.output.curve, captioner="joint") if TRAINED else [],
        expand(rules.generate_captions.output, captioner="joint", language=TRAINED),
        expand(rules.evaluate_captions.output, captioner="joint", language=TRAINED),
        ALIGNMENTS,
        TRANSLATION_SCORES,
        [
            rules.sample_chunks.output[0].format(pair=name, system=system)
            for name, pair in CONFIG.pairs.items()
            for system in pair.tested_systems
            if system in CHUNK_SYSTEMS
        ],
    output:
        page=f"{RUN}/report/index.html",
        results=report(
            f"{RUN}/report/results.html", caption="../report/results.rst", category="Results"
        ),
        pairs=directory(f"{RUN}/report/pairs"),
        times=f"{RUN}/report/times.js",
    log:
        f"{LOGS}/report.log",
    benchmark:
        f"{TIMES}/report.tsv"
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1000, 10),
    params:
        folder=lambda w: RUN,
        known=[pair.known for pair in CONFIG.pairs.values()],
        design=REPORT_DESIGN,
    script:
        "../scripts/write_report.py"


onsuccess:
    print_closing_summary()
