// Go has no conditional expression, so each mutant is a copy of its function's body. A copy needs no types.
import { type Edit, type Form, type Mutation, rangeOf, type Site } from "../mutation.js";
import type { SyntaxNode } from "../node.js";

const runtime = (name: string) => `package ${name}

import (
	cfos "os"
	cfstrconv "strconv"
	cfstrings "strings"
	cfsync "sync"
)

var __cfOnce cfsync.Once
var __cfOn []int
var __cfSeen cfsync.Map

func __cf(first, count int) int {
	__cfOnce.Do(func() {
		state, _ := cfos.ReadFile(cfos.Getenv("COUNTERFOIL_SWITCH") + "/state")
		for _, word := range cfstrings.Fields(cfstrings.Split(string(state), "\\n")[0]) {
			id, _ := cfstrconv.Atoi(word)
			__cfOn = append(__cfOn, id)
		}
	})
	place := 0
	for _, id := range __cfOn {
		if first <= id && id < first+count {
			place = id - first + 1
		}
	}
	if place > 0 || len(__cfOn) == 0 {
		if _, seen := __cfSeen.Load(first); !seen {
			__cfSeen.Store(first, true)
			if log, err := cfos.OpenFile(cfos.Getenv("COUNTERFOIL_SWITCH")+"/hits", cfos.O_WRONLY|cfos.O_APPEND, 0); err == nil {
				log.WriteString(cfstrconv.Itoa(first) + "\\n")
				log.Close()
			}
		}
	}
	return place
}
`;

/** Each copy is a closure with the function's own parameters and results, so that its labels and scopes stay its own. */
const copies: Form = (body, alternatives) => {
  const func = body.parent;
  const named = (func?.child("parameters")?.parts ?? []).flatMap((each) => {
    const dots = each.type === "variadic_parameter_declaration" ? "..." : "";
    const names = each.children.filter(({ role, text }) => role === "name" && text !== "_");
    return names.map(({ text }) => ({ taken: `${text} ${dots}${each.child("type")?.text}`, given: text + dots }));
  });
  const result = func?.child("result")?.text;
  const [head, call] = [
    `func(${named.map(({ taken }) => taken)}) ${result ?? ""} `,
    `(${named.map(({ given }) => given)})`,
  ];
  const cases = alternatives.flatMap((each, at) => [
    `\ncase ${at + 1}: ${result ? "return " : ""}${head}`,
    each,
    `${call}${result ? "" : "; return"}`,
  ]);
  return { isInside: true, before: [`switch __cf(${rangeOf(alternatives)}) {`, ...cases, "\n};"] };
};

const isDeclared = (node: SyntaxNode) => node.kind === "function" && node.child("body")?.kind === "block";

function siteOf({ node }: Edit): Site | undefined {
  const body = node.ancestors().find(isDeclared)?.child("body");
  return body?.contains(node) ? { node: body, form: copies } : undefined;
}

export const switching: Pick<Mutation, "siteOf" | "probe" | "support"> = {
  siteOf,
  probe: (node, id) =>
    isDeclared(node) ? [{ at: (node.child("body")?.start ?? 0) + 1, text: `__cf(${id}, 0);` }] : [],
  support(root) {
    const name = root.parts.find(({ type }) => type === "package_clause")?.parts[0]?.text ?? "main";
    return { insertions: [], besides: { "counterfoil_switch.go": runtime(name) } };
  },
};
