# Rust: node kinds, and the origins and sinks of the flow analysis.
nodes:
  comments: [line_comment, block_comment]
  strings: [string_literal, raw_string_literal]
  holes: []
  delimiters: []
  concatenations: [binary_expression, token_tree]
  wrappers: [parenthesized_expression, reference_expression, try_expression, await_expression]
  lists: [array_expression]
  spreads: []
  names: [identifier]
  functions: [function_item, closure_expression]
  blocks: [block, source_file]
  classes: [impl_item]
  returns: [return_expression]
  calls: {call_expression: [function, arguments]}
  members: {field_expression: [value, field]}
  subscripts: [index_expression]
  records: [field_initializer_list]
  pairs: {field_initializer: [field, value]}
  declarations: {let_declaration: [pattern, value], const_item: [name, value], static_item: [name, value]}
  assignments: {assignment_expression: [left, right]}
  additions: {compound_assignment_expr: [left, right]}
  loops: {for_expression: [pattern, value]}
  branches: {if_expression: [1, 2], match_expression: [1]}
  comprehensions: []
  opaque: []
  tail-values: true
  block-scoped: true

raw-string: b?r
imports: '\buse\s+(\w+)::'
# Format strings name their variables inside the literal.
inline-names: \{([a-z_]\w*)[:}]
appenders: push|push_str|insert
extenders: extend
text-carriers: format|^(join|from|replace|concat|render|Some|Ok|map)$|prompt
list-carriers: ^(iter|into_iter|values|into_values|keys|map|filter|cloned|clone|collect)$
sorters: sort\w*
verdicts: contains|starts_with|ends_with|is_\w+

joins: []

unshipped:
  - name: test
    words: ["cfg(test)", "cfg(all(test", "test]"]
    rule:
      any: [{kind: mod_item}, {kind: function_item}, {kind: impl_item}, {kind: const_item}]
      follows: {kind: attribute_item, regex: 'cfg\((all\()?test|[\[:]test\]', stopBy: {not: {any: [{kind: attribute_item}, {kind: line_comment}]}}}
    sample: "#[cfg(test)]\nmod tests {}"

origins:
  - name: clock
    hazard: volatile
    words: ["::now"]
    rule:
      any:
        - {kind: call_expression, regex: '^([a-z_]+::)*(Utc|Local|SystemTime|OffsetDateTime|Zoned|Timestamp)::now(_utc|_local)?\(\)$'}
        - {kind: identifier, regex: '^now(_utc|_local)?$', inside: {kind: token_tree}, follows: {regex: '^::$'}}
    sample: fn f() { Utc::now(); }
  - name: random value
    hazard: volatile
    words: [new_v4, now_v7, "rand::"]
    rule:
      any:
        - {kind: call_expression, regex: '^([a-z_]+::)*(Uuid::(new_v4|now_v7)|rand::random(::<[a-z0-9]+>)?)\(\)$'}
        - {kind: identifier, regex: ^(new_v4|now_v7|random)$, inside: {kind: token_tree}, follows: {regex: '^::$'}}
    sample: fn f() { Uuid::new_v4(); }
  - name: an unordered map
    hazard: unordered
    words: [HashMap, HashSet]
    rule:
      any:
        - {kind: call_expression, regex: '^Hash(Map|Set)::(new|with_capacity|from)\('}
        - any: [{kind: identifier, pattern: $MAP}, {kind: field_expression, has: {field: field, pattern: $MAP}}]
          all:
            - inside: {any: [{kind: field_expression, regex: '\.(values|keys|iter|into_values)$'}, {kind: for_expression}, {kind: reference_expression}]}
            - inside:
                stopBy: end
                kind: source_file
                has:
                  stopBy: end
                  any: [{kind: field_declaration, has: {field: name, pattern: $MAP}}, {kind: parameter, has: {field: pattern, pattern: $MAP}}]
                  all: [{has: {field: type, regex: '^&?(mut )?Hash(Map|Set)<'}}]
    sample: fn f() { HashMap::new(); }

sinks:
  - name: system prompt
    hazards: [volatile]
    words: [preamble, system, System]
    rule:
      any:
        - kind: call_expression
          all:
            - has: {field: function, regex: '(\.|::)((append_)?preamble|(with_)?system(_prompt|_instruction)?)$|SystemMessageArgs::default\(\)\s*\.content$'}
            - has: {field: arguments, has: {pattern: $VALUE}}
        - {kind: field_initializer, regex: '^(preamble|system(_prompt)?):', has: {field: value, pattern: $VALUE}}
        - {kind: token_tree, regex: '^\{\s*"role":\s*"system"'}
        - {kind: function_item, has: {field: name, regex: '^((build|create|make|get|render)_([a-z]+_)*)?(system_prompt|preamble)$'}}
    sample: fn f() { agent.preamble(&text); }
  - name: tool definition
    hazards: [volatile]
    words: [description]
    rule:
      kind: field_initializer
      regex: '^(name|description):'
      has: {field: value, pattern: $VALUE}
      inside: {follows: {regex: Tool}}
    sample: "fn f() { ToolDefinition { description: text }; }"
  - name: tool list
    hazards: [unordered]
    words: [tools]
    rule:
      any:
        - {kind: field_initializer, regex: '^tools:', has: {field: value, pattern: $VALUE}, inside: {follows: {regex: Request$}}}
        - {kind: call_expression, all: [{has: {field: function, regex: '(?s)([rR]equest|model).*\.tools$'}}, {has: {field: arguments, has: {pattern: $VALUE}}}]}
    sample: "fn f() { ChatRequest { tools: all }; }"
