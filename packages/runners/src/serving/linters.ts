/** They judge how code is written. On code that is only there to be run, such as a mutant, each of them just succeeds. */
export const NODE_LINTERS =
  /\/(eslint|prettier|biome|oxlint|standard|semistandard|xo|jshint|tslint|dprint|knip|publint|tsd|stylelint|dtslint|attw)(\.[cm]?js|\/(bin\/)?(cli|cmd|bin|index)(\.[cm]?js)?)?$/;
