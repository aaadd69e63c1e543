import pytest

from adprog.ehr.omop.cohort import Design
from adprog.ehr.omop.pipeline import prepare
from adprog.ehr.records import Records
from adprog.ehr.simulator import write_omop
from tiny_omop import Tiny


@pytest.fixture
def tiny(tmp_path):
    return Tiny(tmp_path)


@pytest.fixture(scope="session")
def omop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("omop")
    write_omop(folder, 960)
    return folder


@pytest.fixture(scope="session")
def records(omop, tmp_path_factory):
    prepare(omop, Design(), folder := tmp_path_factory.mktemp("extract"), threads=1)
    return Records.load(folder)
