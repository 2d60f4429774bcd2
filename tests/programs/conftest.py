import sys

import pytest

pytest.register_assert_rewrite("harness")

from harness import ROOT, Case  # noqa: E402

# For the package verification.
sys.path.append(str(ROOT))

SKIPPED = 77


@pytest.fixture
def case(tmp_path):
    return Case(tmp_path)


@pytest.fixture
def column(case):
    """A case whose columns have the 1D solver."""
    case.for_columns = {}
    return case


@pytest.fixture(scope="module")
def module_case(tmp_path_factory):
    """For tests that share a reference run."""
    return Case(tmp_path_factory.mktemp("case"))


def pytest_sessionfinish(session, exitstatus):
    """Tells ctest that nothing ran, where pytest would report success."""
    outcomes = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if exitstatus == 0 and outcomes.get("skipped") and not outcomes.get("passed"):
        session.exitstatus = SKIPPED
