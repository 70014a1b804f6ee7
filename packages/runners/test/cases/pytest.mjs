const PYTHON = "/usr/bin/python3";
const pytest = (...args) => [PYTHON, "-m", "pytest", ...args];

export const needs = pytest("--version");

export const cases = [
  {
    title: "reports each test by its node id, with our plugin or without",
    files: {
      "tests/test_a.py": `import pytest
@pytest.fixture
def leaky():
    yield
    raise RuntimeError
class TestGroup:
    @pytest.mark.parametrize("text", ["a.b", "c::d"])
    def test_ok(self, text): print("1..1\\nnot ok 1 - printed")
def test_bad(leaky): assert False, "why\\x1b[31m\\x00"
@pytest.mark.xfail
def test_known(): assert False
`,
      "tests/test_b.py": "import missing",
      "ci.sh": `${PYTHON} -m pytest --junit-xml=old.xml`,
      "old.xml": '<testsuite><testcase name="left over"/></testsuite>',
    },
    commands: [
      pytest("-q", "-s"),
      pytest("-n", "2"),
      [PYTHON, "-E", "-m", "pytest", "--junitxml=own.xml"],
      ["sh", "ci.sh"],
      ["sh", "-c", `PYTHONPATH=src ${PYTHON} -m pytest`],
    ],
    expected: {
      "tests/test_a.py::TestGroup::test_ok[a.b]": "passed",
      "tests/test_a.py::TestGroup::test_ok[c::d]": "passed",
      "tests/test_a.py::test_bad": "failed",
      "tests/test_a.py::test_known": "skipped",
      "tests/test_b.py": "failed unloadable",
    },
    messages: { "tests/test_a.py::test_bad": "why" },
    alone: "tests/test_a.py::TestGroup::test_ok[c::d]",
  },
  {
    title: "joins two runs in one command, and leaves out one that a test starts",
    files: {
      "test_a.py": "import subprocess, sys\ndef test_a(): subprocess.run([sys.executable, '-m', 'pytest', 'inner.py'])",
      "test_b.py": "import pytest\npytest.skip('no', allow_module_level=True)",
      "inner.py": "def test_inner(): assert False",
    },
    commands: [["sh", "-c", `${PYTHON} -m pytest test_a.py; ${PYTHON} -m pytest test_b.py`]],
    expected: { "test_a.py::test_a": "passed", "test_b.py": "skipped ran" },
  },
  {
    title: "takes retries for one test",
    files: {
      "test_a.py":
        "tries = []\ndef test_lucky():\n    tries.append(1)\n    assert len(tries) > 1\ndef test_bad(): assert 0",
    },
    commands: [pytest("--reruns", "2")],
    expected: { "test_a.py::test_lucky": "passed retried", "test_a.py::test_bad": "failed" },
  },
  {
    title: "reports a conftest.py that cannot load",
    files: { "conftest.py": "import missing", "test_a.py": "def test_a(): pass" },
    commands: [pytest()],
    expected: { "conftest.py": "failed unloadable" },
  },
  ...["os._exit(0)", "pytest.exit('no database', returncode=0)"].map((quit) => ({
    title: `is cut short by ${quit}`,
    files: { "test_a.py": `import os, pytest\ndef test_a(): pass\ndef test_b(): ${quit}\ndef test_c(): assert 0` },
    commands: [pytest()],
    expected: { "test_a.py::test_a": "passed", "test_a.py::test_b": "failed" },
    run: { exitCode: 0, passed: false, problem: "bad_report" },
  })),
];
