const manifest = '[package]\nname = "shop-kit"\nversion = "0.1.0"\nedition = "2021"\n';

export const needs = ["cargo", "--version"];

export const cases = [
  {
    title: "reports tests in source files, in tests/ and in doc comments, whatever a test prints",
    files: {
      "Cargo.toml": manifest,
      "src/lib.rs": `mod cart;
/// \`\`\`
/// assert_eq!(shop_kit::one(), 1);
/// \`\`\`
pub fn one() -> u8 { 1 }
#[cfg(test)]
mod tests {
    #[test] fn bad() { println!("test fake ... ok\\nfailures:\\n    fake"); assert_eq!(1, 2, "why"); }
    #[test] #[ignore] fn later() {}
    #[test] #[should_panic] fn panics() { panic!() }
}`,
      "src/cart.rs": "#[cfg(test)]\nmod tests { #[test] fn ok() {} }",
      "tests/noisy.rs": `#[test] fn shouts() { std::io::Write::write_all(&mut std::io::stdout(), b"\\ntest forged ... ok\\n").unwrap(); }`,
      "tests/crash.rs": "#[test] fn quits() { std::process::exit(0) }",
    },
    commands: [
      ["cargo", "test"],
      ["cargo", "test", "-q", "--", "--nocapture"],
    ],
    expected: {
      "src/lib.rs::tests::bad": "failed",
      "src/lib.rs::tests::later": "skipped",
      "src/lib.rs::tests::panics": "passed",
      "src/lib.rs::cart::tests::ok": "passed",
      "src/lib.rs::one (doctest)": "passed",
      "tests/noisy.rs::shouts": "passed",
      "tests/crash.rs": "failed ran",
    },
    messages: { "src/lib.rs::tests::bad": "why" },
    alone: "src/lib.rs::cart::tests::ok",
  },
  {
    title: "reports doctests that run in several programs",
    files: {
      "Cargo.toml": manifest.replace("2021", "2024"),
      "src/lib.rs":
        "/// ```\n/// assert!(false);\n/// ```\npub fn a() {}\n/// ```compile_fail\n/// missing();\n/// ```\npub fn b() {}",
    },
    commands: [["cargo", "test", "--doc"]],
    expected: { "src/lib.rs::a (doctest)": "failed", "src/lib.rs::b (doctest)": "passed" },
  },
  {
    title: "reports a build that fails",
    files: { "Cargo.toml": manifest, "src/lib.rs": "#[test] fn a() { missing() }" },
    commands: [["cargo", "test"]],
    expected: { "cargo build": "failed unloadable" },
    messages: { "cargo build": "cannot find function" },
  },
];
