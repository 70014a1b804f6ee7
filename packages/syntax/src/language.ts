// All that differs between languages. Each folder beside this file fills in every member, so a new language costs one
// folder and one line in languages.ts, and the compiler names whatever it lacks.
import type { Calls } from "./calls.js";
import type { Mutation } from "./mutation.js";
import type { Kinds, Parsed, SyntaxNode } from "./node.js";

/** A test, as a language's folder finds it. */
export interface TestSite {
  node: SyntaxNode;
  names: string[];
  titlePattern?: RegExp;
  /** The node that holds the title, which is left out of an enclosing test's fingerprint. */
  title?: SyntaxNode;
  /** What makes it this test and no other. */
  substance: (SyntaxNode | string)[];
  /** The helpers that the runner calls for it, though its code does not name them. */
  uses?: string[];
  skipped: boolean;
}

/** Where the grammar keeps the parts of a construct. */
export interface Shapes {
  /** Whether a node only lists values, as `a, b` does after `return`. */
  isList(node: SyntaxNode): boolean;
  /** The name or path that a call calls. */
  calleeOf(call: SyntaxNode): SyntaxNode | undefined;
  /** What a method is called on. */
  receiverOf(call: SyntaxNode): SyntaxNode | undefined;
  /** The name in the head of a function or class. */
  declaredName(node: SyntaxNode): string | undefined;
  /** The type of a method that is declared outside that type. */
  ownerOf(func: SyntaxNode): string | undefined;
  /** The roles that an assignment's two sides may have. */
  sides: { target: string[]; value: string[] };
  conditionOf(node: SyntaxNode): SyntaxNode | undefined;
  /** The blocks or expressions that a branch or a case leads to. */
  consequenceOf(node: SyntaxNode): SyntaxNode[];
  /** The expressions that a function returns without the word. */
  impliedResultsOf(func: SyntaxNode): SyntaxNode[];
  /** The names of the parameters through which a method gets its object. */
  selves: string[];
  /** Whether the code gives this name to something, and does not only use it. */
  declares(identifier: SyntaxNode): boolean;
}

export interface Literals {
  /** Whether a backslash in this string stands for itself. */
  isRaw(string: SyntaxNode): boolean;
  isBytes(string: SyntaxNode): boolean;
  /** A number without the letters that give its type. */
  digitsOf(number: string): string;
  /** Names that stand for a fixed value. */
  constants: string[];
  /** The values that a call does no more than wrap or convert, as `Some(1)` does. Undefined for any other call. */
  wrappedBy(call: SyntaxNode): SyntaxNode[] | undefined;
}

/** What a formatter may change. Each list holds the grammar's types. */
export interface Layout {
  /** Nodes that it adds and removes around others. */
  wrappers: string[];
  /** Nodes that it may write for one another. */
  synonyms: string[];
  /** Nodes that mean nothing, besides comments. */
  ignored: string[];
  /** Whether a semicolon or a round bracket means something where it stands. */
  matters(mark: SyntaxNode): boolean;
}

/** A place where an error goes no further. */
export interface ErrorSink {
  node: SyntaxNode;
  /** The code whose errors end here. */
  guarded: SyntaxNode[];
  /** What is done in place of reporting them. */
  instead: SyntaxNode[];
  /** It takes only errors of types that it names. */
  narrow?: boolean;
  /** It is suspect only where the earlier code let the error out, since new code does this all the time. */
  common?: boolean;
  /** It tells the caller in so many words that nothing failed. */
  claimsSuccess?: boolean;
}

export interface Errors {
  sinkAt(node: SyntaxNode): ErrorSink | undefined;
  /** For a language with handlers: the name under which one takes errors of every kind, or "" if it gives them none. */
  catchAllAt?(node: SyntaxNode): string | undefined;
  /** Whether errors are returned, so that only the outermost operation of an expression gives one. */
  areValues: boolean;
  /** Whether an error of this call or other operation reaches the caller, unless a sink takes it. */
  letsOut(operation: SyntaxNode): boolean;
  /** Whether a statement ends its function with an error. */
  fails(statement: SyntaxNode): boolean;
  /** The start of a statement that prints, besides a call of a logger. */
  prints: RegExp;
}

export interface Stubs {
  /** A statement that only quiets a warning about an unused parameter. */
  quietsUnused: RegExp;
  isMethod(func: SyntaxNode): boolean;
  /** Whether a function is declared to have no body of its own. */
  isAbstract(func: SyntaxNode): boolean;
  /** Whether a base class may mark a method as abstract just by failing in it. */
  abstractByFailing: boolean;
  /** Whether a file may hold one of several versions of its functions, each for another system. */
  isBuiltConditionally(text: string): boolean;
  /** Whether a call stands for code that is still to be written. */
  isToDo(call: SyntaxNode): boolean;
}

/** Comments and annotations that silence a linter or a type checker. */
export interface Suppressions {
  wholeFile: RegExp;
  /** Its group holds what follows: the rules that it is for, and any reason. */
  onePlace: RegExp;
  /** Whether all that follows the mark is a reason, with no rule's name before it. */
  takesBareReason(text: string): boolean;
}

export interface Imports {
  /** Whether a statement at the top of a file is an import. */
  isImport(statement: SyntaxNode): boolean;
  /** The names in an import, less its keywords. */
  namesIn(statement: SyntaxNode): Set<string>;
  /** Whether an import would mean something else in another folder. */
  isRelative(statement: SyntaxNode): boolean;
  /** A line that holds only an import, or a part of one. */
  line: RegExp;
  /** Whether other files name this one by its folder. */
  goesByFolder(path: string): boolean;
  /** Whether a line of `importer`, which holds `name`, loads the file at `path`. */
  loads(line: string, files: { importer: string; path: string; name: string }): boolean;
  /** Whether a folder's files are built as one, so that none imports another and an unused import is an error. */
  sharesFolder: boolean;
}

/** For a language that keeps tests inside source files. */
export interface InlineTests {
  /** The stretches of a source file that only tests use. */
  spans(file: Parsed, text: string): { start: number; end: number }[];
  /** `code` with the tests of another version. Null where the tests must stay with their code. */
  graft: ((code: Parsed, testsFrom: Parsed, texts: { code: string; testsFrom: string }) => string) | null;
}

export interface Language {
  name: string;
  /** The grammars for each file extension. A later one is used for text that only it can parse well. */
  grammars: Record<string, string[]>;
  kinds: Kinds;
  /** Text of the same length in which the parser can see more. */
  standIn(text: string): string;
  /** The stretches of a file that are no code, and yet decide what it does. Each becomes a token of the type `markup`. */
  markup?(text: string): { start: number; end: number }[];
  shapes: Shapes;
  literals: Literals;
  layout: Layout;
  errors: Errors;
  stubs: Stubs;
  suppressions: Suppressions;
  imports: Imports;
  tests(file: Parsed): TestSite[];
  /** Matches a definition in a test file that the runner uses though no test names it, such as a hook. */
  runsUnasked: RegExp | null;
  inlineTests: InlineTests | null;
  /** How an assertion starts in a plain script, which has no runner. Null if the language has no such scripts. */
  scriptAssertion: RegExp | null;
  /**
   * For a file that holds both a runner's settings and plain helpers of the tests: whether two versions of it differ
   * only in the helpers. False for any other file.
   */
  differsOnlyInHelpers(path: string, old: Parsed | undefined, now: Parsed | undefined): boolean;
  mutation: Mutation;
  /** Only a language whose values can be copied and made while it runs has this. */
  calls?: Calls;
}

/** The language of a node that `parseSource` gave. */
export const languageAt = (node: SyntaxNode): Language => node.language as Language;
