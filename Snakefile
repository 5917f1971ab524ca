# Bilingual dictionaries from captioned photos. config/README.md lists the settings.

from snakemake.utils import min_version

min_version("9.27")

# Snakemake merges config files, so the demo's loads only when no other is given.
if not workflow.overwrite_configfiles:

    configfile: str(Path(workflow.basedir) / "config/config.yaml")


include: "workflow/rules/common.smk"
include: "workflow/rules/reruns.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/features.smk"
include: "workflow/rules/captioner.smk"
include: "workflow/rules/ranking.smk"
include: "workflow/rules/refinement.smk"
include: "workflow/rules/parallel.smk"
include: "workflow/rules/alignment.smk"
include: "workflow/rules/chunks.smk"
include: "workflow/rules/translation.smk"
include: "workflow/rules/sentence_scores.smk"
include: "workflow/rules/results.smk"
include: "workflow/rules/evaluation.smk"
include: "workflow/rules/checks.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/handlers.smk"


rule all:
    default_target: True
    input:
        LEXICONS,
        ALIGNMENTS,
        rules.report.output,


rule lexicons:
    """Each pair's dictionary, and nothing that it does not need."""
    input:
        LEXICONS,
        rules.record_settings.output,


rule alignments:
    """The links of each pair's parallel text, with their scores where there is gold."""
    input:
        ALIGNMENTS,


rule translations:
    """Each pair's test set, translated by every system and scored."""
    input:
        TRANSLATION_SCORES,


rule monolingual:
    """A captioner for each language alone, scored as the joint one is."""
    input:
        [
            rules.evaluate_captions.output[0].format(captioner=c, language=c)
            for c in CONFIG.captioned
        ],


track_changes()
