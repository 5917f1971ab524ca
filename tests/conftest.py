import os

import pytest
from filelock import FileLock

# Tests run side by side, a core each.
os.environ.setdefault("OMP_NUM_THREADS", "1")

from project import Project


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """One folder for all of pytest-xdist's workers."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture(scope="session")
def finished(shared_folder):
    """A small project after `pictolex run`. Read it, or change a copy."""
    folder = shared_folder / "mon projet été"
    with FileLock(shared_folder / "finished.lock"):
        project = Project(folder) if folder.exists() else Project.create(folder)
        if not (folder / "output.txt").exists():
            (folder / "output.txt").write_text(project.run())
    return project


@pytest.fixture
def project(finished, tmp_path):
    return finished.copy(tmp_path / "project")
