"""Named arrays with a JSON header, in safetensors files: loading one never runs code."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from pictolex.errors import PictolexError
from pictolex.storage.files import Format, atomic_path


class ArrayFormat(Format):
    def write(self, path: Path | str, arrays: Mapping[str, np.ndarray], **header: Any) -> None:
        # One metadata key, because safetensors orders several differently in each process.
        metadata = {"pictolex": json.dumps({"format": self.tag, **header})}
        contiguous = {name: np.asarray(array, order="C") for name, array in arrays.items()}
        with atomic_path(path) as scratch:
            scratch.write_bytes(save(contiguous, metadata))

    def read(self, path: Path | str) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        """Return the arrays and the header."""
        try:
            with safe_open(path, framework="np") as file:
                header = json.loads((file.metadata() or {}).get("pictolex", "{}"))
                self.check(path, header.pop("format", None))
                return {name: file.get_tensor(name) for name in file.keys()}, header  # noqa: SIM118
        except SafetensorError as error:
            raise PictolexError(f"{path} is damaged ({error}). Delete it and run again.") from error
