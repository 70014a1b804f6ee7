const manifest = '[package]\nname = "shop-kit"\nversion = "0.1.0"\nedition = "2021"\n';

export const needs = ["cargo", "nextest", "--version"];

export const cases = [
  {
    title: "reports each test by the id that cargo test gives it",
    files: {
      "Cargo.toml": manifest,
      "src/lib.rs": `mod cart;
#[cfg(test)]
mod tests {
    #[test] fn bad() { assert_eq!(1, 2, "why"); }
    #[test] fn aborts() { std::process::abort() }
    #[test] #[ignore] fn later() {}
}`,
      "src/cart.rs": "#[cfg(test)]\nmod tests { #[test] fn ok() {} }",
      "tests/whole-shop.rs": "#[test] fn ok() {}\n#[test] #[ignore] fn zoo() {}",
    },
    commands: [["cargo", "nextest", "run", "-j", "1"]],
    expected: {
      "src/lib.rs::tests::bad": "failed",
      "src/lib.rs::tests::aborts": "failed",
      "src/lib.rs::tests::later": "skipped",
      "src/lib.rs::cart::tests::ok": "passed",
      "tests/whole-shop.rs::ok": "passed",
      "tests/whole-shop.rs::zoo": "skipped",
    },
    messages: { "src/lib.rs::tests::bad": "why" },
    alone: "src/lib.rs::cart::tests::ok",
  },
  {
    title: "reports a build that fails",
    files: { "Cargo.toml": manifest, "src/lib.rs": "#[test] fn a() { missing() }" },
    commands: [["cargo", "nextest", "run"]],
    expected: { "cargo build": "failed unloadable" },
    messages: { "cargo build": "cannot find function" },
  },
];
