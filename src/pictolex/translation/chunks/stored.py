"""A trained chunk model on disk, with its Viterbi chunking of the training text."""

from pathlib import Path

from pictolex.alignment.aligner import pack, unpack
from pictolex.alignment.bitext import Bitext
from pictolex.storage.arrays import ArrayFormat
from pictolex.translation.beam.vocabulary import Vocabulary
from pictolex.translation.chunks.chunkings import Chunkings
from pictolex.translation.chunks.tables import ChunkModel

CHUNK_MODEL = ArrayFormat("chunk-model", 1)


def save_chunk_model(path: Path | str, model: ChunkModel, chunkings: Chunkings) -> None:
    arrays = {"probabilities": model.probabilities, "chunks": chunkings.chunks}
    CHUNK_MODEL.write(path, arrays | pack("vocabulary", model.vocabulary), size=model.size)


def load_chunk_model(path: Path | str, bitext: Bitext) -> tuple[ChunkModel, Chunkings]:
    """`bitext` is the text that the model was trained on."""
    arrays, header = CHUNK_MODEL.read(path)
    vocabulary = unpack("vocabulary", Vocabulary, arrays)
    model = ChunkModel(header["size"], vocabulary, arrays["probabilities"])
    return model, Chunkings(bitext, arrays["chunks"])
