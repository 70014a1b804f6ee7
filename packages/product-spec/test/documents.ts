export const FRONTMATTER = `---
spec_format_version: "0.1"
title: "Shopping Cart"
artifact_type: "prd"
spec_revision: 1
author: "Shop team"
created_at: "2026-01-01T00:00:00Z"
updated_at: "2026-01-01T00:00:00Z"
---
`;

/** The criteria start on line 29. */
export const productSpec = (criteria, tail = "") => `${FRONTMATTER}
## Problem

Totals are wrong.

## Hypothesis

Right totals sell more.

## Product Summary

A cart.

## Scope

Sums only.

## Acceptance Criteria

${criteria}

## Success Metrics

\`\`\`productspec-success-metrics
- id: SM-1
  metric: refunds
  target: "< 1%"
  window: weekly
\`\`\`
${tail}`;

export const fenced = (...texts) =>
  `\`\`\`productspec-acceptance-criteria\n${texts.map((text, at) => `- id: AC-${at + 1}\n  criterion: ${text}\n`).join("")}\`\`\``;
