# Go: node kinds, and the origins and sinks of the flow analysis.
nodes:
  comments: [comment]
  strings: [interpreted_string_literal, raw_string_literal]
  holes: []
  delimiters: []
  concatenations: [binary_expression]
  wrappers: [parenthesized_expression, unary_expression, literal_element]
  lists: [literal_value]
  spreads: [variadic_argument]
  names: [identifier]
  functions: [function_declaration, method_declaration, func_literal]
  blocks: [block, source_file]
  classes: []
  returns: [return_statement]
  calls: {call_expression: [function, arguments]}
  members: {selector_expression: [operand, field]}
  subscripts: [index_expression]
  records: []
  pairs: {keyed_element: [key, value]}
  declarations: {short_var_declaration: [left, right], var_spec: [name, value], const_spec: [name, value]}
  assignments: {}
  # One kind serves `=` and `+=`, so no assignment is taken to replace the earlier value.
  additions: {assignment_statement: [left, right]}
  loops: {range_clause: [left, right]}
  branches: {}
  comprehensions: []
  opaque: []
  tail-values: false
  block-scoped: true

raw-string: "`"
imports: (?m)^\s*(?:import\s+)?(?:\w+\s+)?"([\w./-]+)"$
modules: fmt|sort|slices
appenders: WriteString|Fprint(f|ln)?
extenders: (?!)
text-carriers: (?i)^(sprint|join|replace|itoa|append|string)|format|prompt
list-carriers: ^(append|Values|Keys|Collect)$
sorters: Sort\w*|Slice(Stable)?|Strings
verdicts: Contains|HasPrefix|HasSuffix|Is[A-Z]\w*

joins:
  - name: join
    words: [strings.Join(]
    rule:
      kind: call_expression
      regex: ^strings\.Join\(
      has: {field: arguments, all: [{has: {kind: composite_literal, has: {field: body, pattern: $LIST}}}, {has: {nthChild: 2, pattern: $SEPARATOR}}]}
    sample: 'var x = strings.Join([]string{"a", "b"}, ", ")'

unshipped: []

origins:
  - name: clock
    hazard: volatile
    words: [time.Now()]
    rule: {kind: call_expression, regex: '^time\.Now\(\)$'}
    sample: var x = time.Now()
  - name: random value
    hazard: volatile
    words: [uuid.New, rand.]
    rule: {kind: call_expression, has: {field: function, regex: '^(uuid\.New(String|Random|V7)?|rand\.(Int|Uint|Float|Text)[A-Za-z0-9]*)$'}}
    sample: var x = uuid.NewString()
  - name: process id
    hazard: volatile
    words: [os.Getpid]
    rule: {kind: call_expression, regex: '^os\.Getpid\(\)$'}
    sample: var x = os.Getpid()
  - name: an unordered map
    hazard: unordered
    words: ["map["]
    hint: range
    rule:
      any: [{kind: identifier, pattern: $MAP}, {kind: selector_expression, has: {field: field, pattern: $MAP}}]
      all:
        - inside: {kind: range_clause, field: right}
        - inside:
            stopBy: end
            any: [{kind: function_declaration}, {kind: method_declaration}, {kind: source_file, has: {kind: type_declaration}}]
            has:
              stopBy: end
              any:
                - any: [{kind: parameter_declaration}, {kind: field_declaration}, {kind: var_spec}]
                  all: [{has: {field: type, kind: map_type}}, {has: {field: name, pattern: $MAP}}]
                - {kind: short_var_declaration, regex: ':= (make\()?map\[', has: {field: left, has: {pattern: $MAP}}}
    sample: func f(all map[string]Tool) { for _, t := range all {} }

sinks:
  - name: system prompt
    hazards: [volatile]
    words: [System, system, Instruction]
    rule:
      any:
        - kind: call_expression
          all: [{has: {field: function, regex: 'System(Message|Prompt)$'}}, {has: {field: arguments, has: {pattern: $VALUE}}}]
        - {kind: keyed_element, regex: '^(System(Prompt|Instruction)?|Instructions?):', has: {field: value, pattern: $VALUE}}
        - kind: keyed_element
          regex: '^Content:'
          has: {field: value, pattern: $VALUE}
          inside: {has: {regex: '^Role:.*[sS]ystem'}}
        - any: [{kind: function_declaration}, {kind: method_declaration}]
          has: {field: name, regex: '^((?i:build|create|make|get|render)[A-Za-z]*)?[sS]ystemPrompt$'}
    sample: var x = schema.SystemMessage(text)
  - name: tool definition
    hazards: [volatile]
    words: [Desc]
    rule:
      kind: keyed_element
      regex: '^(Name|Desc(ription)?):'
      has: {field: value, pattern: $VALUE}
      inside: {follows: {regex: 'Tool(Info|Param|Definition)?$|FunctionDe(finition|claration)'}}
    sample: "var x = schema.ToolInfo{Desc: text}"
  - name: tool list
    hazards: [unordered]
    words: ["Tools:"]
    rule: {kind: keyed_element, regex: '^Tools:', has: {field: value, pattern: $VALUE}, inside: {has: {regex: '^(Model|Messages):'}}}
    sample: "var x = ChatRequest{Model: m, Tools: all}"
