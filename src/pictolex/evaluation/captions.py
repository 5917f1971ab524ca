"""BLEU-4, METEOR and CIDEr of generated captions, by the COCO challenge's own scorers."""

import shutil
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.meteor.meteor import Meteor

from pictolex.storage.files import JsonFormat

CAPTION_METRICS = JsonFormat("caption-metrics", 1)


def evaluate_captions(generated: pa.Table, references: pa.Table, meteor: bool) -> dict[str, Any]:
    """Both tables hold `digest` and `tokens`. Scores are times 100, as papers give them."""
    wanted, found = _by_photo(references), _by_photo(generated)
    found = {photo: texts for photo, texts in found.items() if any(wanted.get(photo, ()))}
    wanted = {photo: [text for text in wanted[photo] if text] for photo in found}
    if not found:
        return {"photos": 0, "notes": ["There are no held-out captions to score against."]}
    scores = {
        "bleu4": Bleu(4).compute_score(wanted, found, verbose=0)[0][3],
        "cider": Cider().compute_score(wanted, found)[0],
    }
    notes = []
    if not meteor:
        notes.append("METEOR was not computed: evaluation.meteor is false.")
    elif not shutil.which("java"):
        notes.append("METEOR was not computed: it needs Java, and no `java` is on the PATH.")
    else:
        scores["meteor"] = Meteor().compute_score(wanted, found)[0]
    rounded = {name: round(100 * float(score), 2) for name, score in scores.items()}
    return {"photos": len(found), **rounded, "notes": notes}


def _by_photo(table: pa.Table) -> Mapping[str, Sequence[str]]:
    texts = defaultdict(list)
    for row in table.select(["digest", "tokens"]).to_pylist():
        # The COCO protocol scores no punctuation; and METEOR's wrapper splits its lines at bars.
        words = [token.replace("|", "") for token in row["tokens"] if any(map(str.isalnum, token))]
        texts[row["digest"]].append(" ".join(words))
    return texts
