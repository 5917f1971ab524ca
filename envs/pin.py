"""Prints pictolex.yaml: the library's dependencies, at the installed versions. See `make pins`."""

from importlib.metadata import requires, version

from packaging.requirements import Requirement

HEAD = """\
# The jobs' environment under `--sdm conda`, written by `make pins`. pictolex itself is not
# listed: Snakemake adds the place where it is installed to each job's module path.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - openjdk  # for METEOR
  - pip
  - pip:"""

print(HEAD)
for requirement in map(Requirement, requires("pictolex") or []):
    if not requirement.marker and not requirement.name.startswith("snakemake"):
        print(f"      - {requirement.name}=={version(requirement.name)}")
