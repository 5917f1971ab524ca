"""A package imports only those before it, so gold cannot reach a dictionary."""

import re

from project import ROOT

LAYERS = """errors config storage corpus vision captioner lexicon alignment translation
evaluation explore report api demo cli __main__ __init__""".split()  # noqa: SIM905


def test_imports_run_one_way_and_never_reach_snakemake():
    package = ROOT / "src/pictolex"
    for path in package.rglob("*.py"):
        own = LAYERS.index(path.relative_to(package).parts[0].removesuffix(".py"))
        source = path.read_text("utf-8")
        imported = re.findall(r"(?m)^\s*(?:from|import) pictolex\.(\w+)", source)

        assert [name for name in imported if LAYERS.index(name) > own] == [], path
        assert not re.search(r"(?m)^\s*(from|import) snakemake", source), path
