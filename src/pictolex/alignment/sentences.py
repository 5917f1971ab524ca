"""A pair's tokenized sentences, as the stages after reading take them."""

from pathlib import Path

from pictolex.alignment.bitext import Bitext
from pictolex.alignment.languages import Languages
from pictolex.alignment.parallel import BARS, Pair, read_pairs, read_references, read_sources
from pictolex.config.parallel import HeldOutFiles, ParallelFiles
from pictolex.storage.files import JsonFormat, write_lines

# "sources": the words of each sentence. For tuning also "references": each one's lists of words.
SENTENCES = JsonFormat("sentences", 1)


def tokenize_pairs(pairs: list[Pair], languages: Languages) -> list[list[list[str]]]:
    """The source's sentences and the target's."""
    return [own.tokenize([pair[side] for pair in pairs]) for side, own in enumerate(languages)]


def write_training_text(
    files: ParallelFiles, languages: Languages, bitext_path: Path | str, text_path: Path | str
) -> None:
    """The text form shows the words that the positions in links count."""
    source, target = tokenize_pairs(read_pairs(files, languages), languages)
    Bitext.from_sentences(source, target).save(bitext_path)
    write_lines(text_path, (" ".join([*s, BARS, *t]) for s, t in zip(source, target, strict=True)))


def write_tuning_sentences(files: HeldOutFiles, languages: Languages, path: Path | str) -> None:
    """Those that have words and a reference."""
    sources, references = read_references(files, languages)
    pairs = zip(languages.source.tokenize(sources), references, strict=True)
    kept = [(words, languages.target.tokenize(own)) for words, own in pairs if words and own]
    SENTENCES.write(path, {"sources": [s for s, _ in kept], "references": [r for _, r in kept]})


def write_test_sentences(files: ParallelFiles, languages: Languages, path: Path | str) -> None:
    SENTENCES.write(path, {"sources": languages.source.tokenize(read_sources(files, languages))})
