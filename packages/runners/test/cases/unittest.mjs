export const needs = ["python3", "--version"];

export const cases = [
  {
    title: "reports each test, with its subtests folded in",
    files: {
      Makefile: "test:\n\tPYTHONPATH=src python3 -m unittest discover -s tests -b\n",
      "tests/test_a.py": `import unittest
class Group(unittest.TestCase):
    def test_ok(self):
        print("test_fake (x.Y) ... FAIL")
        unittest.TextTestRunner().run(unittest.TestSuite([unittest.FunctionTestCase(lambda: 1 / 0)]))
    def test_bad(self): self.assertEqual(1, 2)
    @unittest.skip("later")
    def test_later(self): pass
    @unittest.expectedFailure
    def test_known(self): self.fail()
    def test_parts(self):
        for n in (1, 2, 3):
            with self.subTest(n=n):
                if n == 1: self.skipTest("no")
                self.assertEqual(n, 3)
class Unready(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise RuntimeError("no database")
    def test_hidden(self): pass
`,
      "tests/test_b.py": "import missing",
    },
    commands: [
      ["python3", "-m", "unittest", "discover", "-s", "tests"],
      ["make", "test"],
    ],
    expected: {
      "tests/test_a.py::Group::test_ok": "passed",
      "tests/test_a.py::Group::test_bad": "failed",
      "tests/test_a.py::Group::test_later": "skipped",
      "tests/test_a.py::Group::test_known": "skipped",
      "tests/test_a.py::Group::test_parts": "failed",
      "tests/test_a.py::Unready": "failed unloadable",
      "tests/test_b.py": "failed unloadable",
    },
    messages: { "tests/test_a.py::Group::test_bad": "1 != 2", "tests/test_a.py::Unready": "no database" },
    alone: "tests/test_a.py::Group::test_bad",
  },
  {
    title: "reports a file that runs itself, even while a test patches what we write with",
    files: {
      "test_a.py": `import unittest
from unittest import mock
@mock.patch("json.dumps", lambda *args: 1 / 0)
class Group(unittest.TestCase):
    def test_ok(self):
        with self.subTest(), mock.patch("os.getpid", lambda: 1): pass
unittest.main()`,
    },
    commands: [["python3", "test_a.py"]],
    expected: { "test_a.py::Group::test_ok": "passed" },
  },
];
