const file = (name, body) => `package ${name}\n\nimport "testing"\n\n${body}\n`;

export const needs = ["go", "version"];

export const cases = [
  {
    title: "reports each test and subtest, and each package that did not build or run",
    files: {
      "go.mod": "module example.com/shop\n\ngo 1.19\n",
      "a_test.go": file(
        "shop",
        `func TestOk(t *testing.T) { println("--- FAIL: TestFake (0.00s)") }
func TestBad(t *testing.T) { t.Errorf("got %d", 1) }
func TestLater(t *testing.T) { t.Skip() }
func TestTable(t *testing.T) { t.Run("one row", func(t *testing.T) {}); t.Run("two", func(t *testing.T) { t.Fail() }) }`,
      ),
      "unbuilt/a_test.go": file("unbuilt", "func TestA(t *testing.T) { missing() }"),
      "crash/a_test.go": file("crash", 'func TestPanics(t *testing.T) { panic("no") }\nfunc TestNext(t *testing.T) {}'),
      "plain/a.go": "package plain\n",
    },
    commands: [
      ["go", "test", "./..."],
      ["sh", "-c", "go test -json -v ./... > events"],
    ],
    expected: {
      "example.com/shop::TestOk": "passed",
      "example.com/shop::TestBad": "failed",
      "example.com/shop::TestLater": "skipped",
      "example.com/shop::TestTable": "failed",
      "example.com/shop::TestTable/one_row": "passed",
      "example.com/shop::TestTable/two": "failed",
      "example.com/shop/unbuilt": "failed unloadable",
      "example.com/shop/crash::TestPanics": "failed",
      "example.com/shop/crash": "failed ran",
    },
    messages: { "example.com/shop::TestBad": "got 1" },
    alone: "example.com/shop::TestBad",
    run: { stoppedEarly: true },
  },
];
