/** What a node is, in words that hold for every language. */
export type Kind =
  | "function"
  | "class"
  | "block"
  // A block's statements, in a grammar that holds them in a node of their own.
  | "statements"
  | "import"
  | "type"
  | "annotation"
  | "statement"
  // A statement that does nothing, such as `pass`.
  | "noop"
  // `break` and `continue`.
  | "jump"
  | "assignment"
  | "return"
  | "throw"
  | "branch"
  | "loop"
  | "switch"
  | "case"
  | "handler"
  | "call"
  | "member"
  | "index"
  | "binary"
  | "unary"
  | "brackets"
  | "collection"
  | "pair"
  // A value after its label or type, such as `name=1` among arguments, or `Point { x: 1 }`.
  | "labelled"
  | "identifier"
  | "string"
  // An expression within a string.
  | "placeholder"
  | "regex"
  | "number"
  | "boolean"
  | "null";

/** The grammar's types that make up each kind, with spaces between. Empty for a kind that the language lacks. */
export type Kinds = Record<Kind, string>;

export interface Parsed {
  root: SyntaxNode;
  comments: SyntaxNode[];
  /** Part of the text did not fit the grammar. The rest is still read. */
  hasErrors: boolean;
}

/** A node of a syntax tree. Plain data, so it needs no freeing. Comments are not among the children. */
export class SyntaxNode {
  readonly children: SyntaxNode[] = [];

  constructor(
    private readonly source: { text: string; language?: object },
    /** The grammar's name for the node, or the token itself where it has none. */
    readonly type: string,
    readonly named: boolean,
    readonly kind: Kind | undefined,
    /** The part that it plays in its parent, such as `condition`. */
    readonly role: string | undefined,
    /** Offsets in the text, as `slice` takes them. */
    readonly start: number,
    readonly end: number,
    /** From 1. */
    readonly line: number,
    readonly endLine: number,
    readonly parent: SyntaxNode | undefined,
  ) {}

  /** For `languageAt`, which knows its type. */
  get language(): object | undefined {
    return this.source.language;
  }

  /** All of the file, with any part that the parser did not see. */
  get fileText(): string {
    return this.source.text;
  }

  get text(): string {
    return this.source.text.slice(this.start, this.end);
  }

  /** The children that are not keywords or punctuation. */
  get parts(): SyntaxNode[] {
    return this.children.filter((child) => child.named);
  }

  child(role: string): SyntaxNode | undefined {
    return this.children.find((child) => child.role === role);
  }

  /** This node and all below it, in the order of the text. `enter` may keep the walk out of a node's children. */
  walk(enter?: (node: SyntaxNode) => boolean): SyntaxNode[] {
    const found: SyntaxNode[] = [];
    const visit = (node: SyntaxNode) => {
      found.push(node);
      if (node === this || !enter || enter(node)) for (const child of node.children) visit(child);
    };
    visit(this);
    return found;
  }

  /** From the parent outwards. */
  ancestors(): SyntaxNode[] {
    const found: SyntaxNode[] = [];
    for (let node = this.parent; node; node = node.parent) found.push(node);
    return found;
  }

  /** The nodes of one kind, at this node or below. */
  all(kind: Kind): SyntaxNode[] {
    return this.walk().filter((node) => node.kind === kind);
  }

  /** The nearest ancestor of one kind. */
  enclosing(kind: Kind): SyntaxNode | undefined {
    let node = this.parent;
    while (node && node.kind !== kind) node = node.parent;
    return node;
  }

  contains(other: SyntaxNode): boolean {
    return this.start <= other.start && other.end <= this.end;
  }
}
