export const needs = ["rspec", "--version"];

export const cases = [
  {
    title: "reports each example, beside the project's own formatter",
    files: {
      ".rspec": "--format documentation\n",
      "spec/cart_spec.rb": `RSpec.describe "Cart" do
  context "when \\"empty\\"" do
    it("is free é") { expect(0).to eq 0 }
    it("bad") { expect(1).to eq(2), "why" }
  end
  xit("later") {}
  it { expect(1).to eq 1 }
end`,
    },
    commands: [["rspec"]],
    expected: {
      'spec/cart_spec.rb::Cart > when "empty" > is free é': "passed",
      'spec/cart_spec.rb::Cart > when "empty" > bad': "failed",
      "spec/cart_spec.rb::Cart > later": "skipped",
      "spec/cart_spec.rb::Cart > example": "passed",
    },
    messages: { 'spec/cart_spec.rb::Cart > when "empty" > bad': "why" },
  },
  {
    title: "reports a file that does not load",
    files: { "spec/a_spec.rb": 'require "missing"' },
    commands: [["rspec"]],
    expected: { rspec: "failed unloadable" },
  },
  {
    title: "does not take a run that an example ended for a whole one",
    files: { "spec/a_spec.rb": 'RSpec.describe("A") { it("quits") { exit 0 }; it("next") {} }' },
    commands: [["rspec"]],
    expected: { "spec/a_spec.rb::A > quits": "failed" },
    run: { problem: "bad_report" },
  },
];
