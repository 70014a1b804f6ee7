/** How a build ran the tests of one module, so that they can be run again with no build. */
export interface Module {
  /** The tests' working folder. */
  cwd: string;
  /** The `java` program. */
  java: string;
  options: string[];
  classpath: string[];
  /** What only the compiler needs besides. */
  forCompiler: string[];
}
