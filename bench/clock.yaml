# For semgrep: one taint rule for each language, in which a clock reaches a system prompt.
rules:
  - id: clock-typescript
    languages: [typescript, javascript]
    mode: taint
    severity: WARNING
    message: A clock reaches the system prompt.
    pattern-sources: [{pattern: 'Date.now()'}, {pattern: 'new Date()'}]
    pattern-sinks:
      - patterns:
          - pattern-either: [{pattern: '({role: "system", content: $SINK})'}, {pattern: '({system: $SINK})'}]
          - focus-metavariable: $SINK
  - id: clock-python
    languages: [python]
    mode: taint
    severity: WARNING
    message: A clock reaches the system prompt.
    pattern-sources: [{pattern: 'datetime.now(...)'}, {pattern: 'time.time()'}]
    pattern-sinks:
      - patterns:
          - pattern-either: [{pattern: '{"role": "system", "content": $SINK}'}, {pattern: '$F(..., system=$SINK, ...)'}]
          - focus-metavariable: $SINK
  - id: clock-go
    languages: [go]
    mode: taint
    severity: WARNING
    message: A clock reaches the system prompt.
    pattern-sources: [{pattern: 'time.Now()'}]
    pattern-sinks:
      - patterns:
          - pattern-either: [{pattern: '$T{..., Role: "system", Content: $SINK}'}, {pattern: '$P.SystemMessage($SINK)'}]
          - focus-metavariable: $SINK
  - id: clock-rust
    languages: [rust]
    mode: taint
    severity: WARNING
    message: A clock reaches the system prompt.
    pattern-sources: [{pattern: 'Utc::now()'}, {pattern: 'Local::now()'}]
    pattern-sinks:
      - patterns:
          - pattern-either: [{pattern: '$A.preamble($SINK)'}, {pattern: '$T::system($SINK)'}]
          - focus-metavariable: $SINK
  - id: clock-java
    languages: [java]
    mode: taint
    severity: WARNING
    message: A clock reaches the system prompt.
    pattern-sources: [{pattern: '$T.now()'}]
    pattern-sinks:
      - patterns:
          - pattern-either: [{pattern: 'SystemMessage.from($SINK)'}, {pattern: '$C.system($SINK)'}]
          - focus-metavariable: $SINK
  - id: clock-csharp
    languages: [csharp]
    mode: taint
    severity: WARNING
    message: A clock reaches the system prompt.
    pattern-sources: [{pattern: 'DateTime.Now'}]
    pattern-sinks:
      - patterns:
          - pattern-either: [{pattern: '$H.AddSystemMessage($SINK)'}]
          - focus-metavariable: $SINK
