"""Gold dictionaries: read for scoring, and checked against the vocabularies before a run."""

from collections.abc import Iterable
from pathlib import Path

from pictolex.config.corpus import TokenizerSettings
from pictolex.config.word_pairs import WordPairsFile
from pictolex.corpus.checks import Check
from pictolex.corpus.word_pairs import read_word_pairs
from pictolex.errors import Problem

# Of the dictionary's source words or of the source vocabulary, whichever is smaller.
# Loanwords alone let a dictionary of the wrong language pass 1%.
MIN_OVERLAP = 0.03
SWAPPED_FACTOR = 2


def read_gold(
    file: WordPairsFile,
    source_code: str,
    source_tokenizer: TokenizerSettings,
    target_code: str,
    target_tokenizer: TokenizerSettings,
    check: Check | None = None,
) -> dict[str, set[str]]:
    """Each source word's translations, spelled as tokens, in or out of the vocabularies."""
    gold: dict[str, set[str]] = {}
    for pair in read_word_pairs(
        file, source_code, source_tokenizer, target_code, target_tokenizer, check
    ):
        if pair.verdict == "right":
            gold.setdefault(pair.source, set()).add(pair.target)
    return gold


def check_gold(
    file: WordPairsFile,
    source_code: str,
    source_tokenizer: TokenizerSettings,
    target_code: str,
    target_tokenizer: TokenizerSettings,
    source_report: Path | str,
    target_report: Path | str,
    report_path: Path | str,
) -> None:
    """Write a check report, given those of the two languages."""
    check = Check(f"{source_code}-{target_code} gold: {file.path.name}")
    with check.gathering():
        gold = read_gold(file, source_code, source_tokenizer, target_code, target_tokenizer, check)
        pairs = [(source, target) for source in gold for target in sorted(gold[source])]
        check.statistics |= {"source_words": len(gold), "pairs": len(pairs)}
        check.note(
            "Entries of several words cannot be matched by a dictionary of single words",
            (f"{source} → {target}" for source, target in pairs if " " in source + target),
        )
        source, target = Check.read(source_report), Check.read(target_report)
        # A language with problems has only part of its vocabulary, which would blame this file.
        if source.words and target.words and not source.problems and not target.problems:
            _check_overlap(file, pairs, source, target, check)
    check.write(report_path)


def _check_overlap(
    file: WordPairsFile, pairs: list[tuple[str, str]], source: Check, target: Check, check: Check
) -> None:
    sources, targets = set(source.words), set(target.words)

    def usable(candidates: Iterable[tuple[str, str]]) -> int:
        return len({s for s, t in candidates if s in sources and t in targets})

    check.statistics["usable_words"] = usable(pairs)
    # Names and numbers are the same in both columns, and would fit any language in any order.
    telling = [(s, t) for s, t in pairs if s != t] or pairs
    forward, backward = usable(telling), usable((t, s) for s, t in telling)
    listed = len({s for s, _ in telling})
    enough = max(1, MIN_OVERLAP * min(listed, len(sources)))
    if backward > SWAPPED_FACTOR * forward and backward >= enough:
        first = source.subject if check.statistics["first"] == target.subject else target.subject
        cause = (
            f"its columns look swapped: {forward:,} words can be scored as it is read, and "
            f"{backward:,} the other way round; write {{path: {file.path}, first: {first}}}"
        )
    elif forward < enough:
        cause = (
            f"has almost no overlap with the vocabularies: only {forward:,} of its {listed:,} "
            f"words are in {source.subject} with a translation in {target.subject}; "
            "check its languages and `encoding`"
        )
    else:
        return
    check.problems.append(Problem(file.path, cause))
