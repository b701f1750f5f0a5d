# The severity of each rule that a preset turns on. Under `strict: true`, every package owes the section in its exact form.
recommended:
  strict: false
  rules: &recommended
    missing-readme: error
    missing-section: error
    missing-field: error
    empty-field: error
    duplicate-heading: error
    unreadable-file: error
    noncanonical-heading: warning
    field-order: warning
    translation-mismatch: warning
    stale-exemption: error
    stale-baseline: error
    unread-source: warning
    unused-ignore: warning
    contradicted-none: error
    contradicted-indirect: warning
    stale-inventory: error
    stale-quote: warning
    unknown-tool: warning
    undocumented-tool: warning
    wrong-token-count: warning
    undocumented-prompt: warning
    invalid-tool-order: error
    invalid-prompt-variable: error
    unknown-ordered-tool: warning
    volatile-prefix: warning
    unstable-tool-order: warning
    sliding-window: warning
    rewritten-history: warning
    flattened-roles: warning

strict:
  strict: true
  rules:
    <<: *recommended
    # The exact form has no generated blocks.
    stale-inventory: "off"
    noncanonical-heading: error
    field-order: error
    exempt-with-section: error
    unlisted-short-form: error
    malformed-short-form: error
    misplaced-section: error
    untitled-entry: error
    stray-content: error
    heading-spacing: error
    malformed-quote: error
    unquoted-system-prompt: error
    no-concrete-literal: error
    unlinked-tool-schema: error
    local-link: error
