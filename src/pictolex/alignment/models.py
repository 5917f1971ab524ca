"""Every aligner by its name, and from its file."""

from pathlib import Path
from typing import Any

from pictolex.alignment.agreement import AgreementAligner, train_best
from pictolex.alignment.aligner import ALIGNER, Aligner
from pictolex.alignment.bitext import Bitext
from pictolex.alignment.hmm import HmmAligner, train_hmm
from pictolex.alignment.ibm import FertilityAligner, train_fertility
from pictolex.config.alignment import AgreementSettings, AlignerName, IbmSettings

_KINDS: dict[str, type[Aligner]] = {
    "AgreementAligner": AgreementAligner,
    "HmmAligner": HmmAligner,
    "FertilityAligner": FertilityAligner,
}


def train_aligner(
    name: AlignerName,
    bitext: Bitext,
    settings: AgreementSettings | IbmSettings,
    threads: int,
    max_length: int,
) -> Aligner:
    if isinstance(settings, AgreementSettings):
        return train_best(bitext, settings, threads, max_length)
    if name in ("model1", "hmm"):
        return train_hmm(bitext, settings, threads, max_length, model1_only=name == "model1")
    return train_fertility(bitext, settings, threads, max_length, model3_only=name == "model3")


def load_aligner(path: Path | str) -> Aligner:
    return load_with_about(path)[0]


def load_with_about(path: Path | str) -> tuple[Aligner, dict[str, Any]]:
    """The aligner, and the `about` that it was saved with."""
    arrays, header = ALIGNER.read(path)
    kind, (source, target) = _KINDS[header["kind"]], header["words"]
    aligner = kind.restore((source, target), header["max_length"], arrays, header["own"])
    return aligner, header["about"]
