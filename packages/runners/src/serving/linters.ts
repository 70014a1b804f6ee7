/** They judge how code is written. A mutant is there to be run, so in a run with mutants each of them just succeeds. */
export const NODE_LINTERS =
  /\/(eslint|prettier|biome|oxlint|standard|semistandard|xo|jshint|tslint|dprint|knip|publint|tsd|stylelint|dtslint|attw)(\.[cm]?js|\/(bin\/)?(cli|cmd|bin|index)(\.[cm]?js)?)?$/;
