# Photos become grids of features, in a cache that runs share.
#
# The cache's files are no rule's outputs, because Snakemake would delete them under another run.


rule fetch_weights:
    output:
        touch(f"{RUN}/features/weights.done"),
    log:
        f"{LOGS}/fetch_weights.log",
    benchmark:
        f"{TIMES}/fetch_weights.tsv"
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(2000),
    params:
        features=FEATURES,
    script:
        "../scripts/fetch_weights.py"


rule encode_photos:
    input:
        rules.fetch_weights.output,
    output:
        touch(f"{RUN}/features/{{shard}}.done"),
    log:
        f"{LOGS}/encode_photos/{{shard}}.log",
    benchmark:
        f"{TIMES}/encode_photos/{{shard}}.tsv"
    conda:
        ENV
    threads: 8
    resources:
        gpu=GPUS,
        mem_mb=grow(4000, 0.001, lambda w: sum(photo_plan().shard_sizes)),
        runtime=grow(10, 0.005, lambda w: photo_plan().shard_sizes[int(w.shard)]),
    params:
        features=FEATURES,
        plan=lambda w: str(PLAN),
        photos=lambda w: photo_plan().shard_digests[int(w.shard)],
    script:
        "../scripts/encode_photos.py"


rule features:
    """Every photo's features, in the cache."""
    input:
        lambda w: expand(rules.encode_photos.output, shard=range(len(photo_plan().shard_sizes))),
    output:
        touch(f"{RUN}/features/all.done"),
    localrule: True
