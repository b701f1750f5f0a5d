# Tools, in any framework that gives them a name, a description and a schema.
- name: tool-definition
  kind: tool
  strength: sure
  observable: true
  words: [nputSchema, nput_schema, args_schema, rsJsonSchema, parameters_json_schema]
  also: [escription]
  match: {record: ""}
  has: [description, inputschema|argsschema|parametersjsonschema, name|execute|handler]
  unless: &values {description: '^(z|v|t|Type|Schema)\.\w*(?i:string|optional|null)|^\{'}
  captures: &tool
    name: [name, toolname, nameoverride, id]
    text: [description, desc, tooldescription, descriptionoverride]
    parameters: &schemas [inputschema, argsschema, parametersjsonschema, paramsjsonschema, parameters, paramsoneof, schema, rawinputschema, params, args, inputmodel]

- name: function-definition
  kind: tool
  strength: sure
  observable: true
  words: [arameters]
  line: '\b[pP]arameters["'']?\s*[:,}]'
  also: ["unction:", 'unction":', "unction':"]
  match: {record: ""}
  has: [name, description, parameters]
  within: ^[fF]unction$
  unless: {itself: (?i)trace|span}
  captures: *tool

- name: function-definition
  kind: tool
  strength: sure
  observable: true
  words: [arameters]
  line: '\b[pP]arameters["'']?\s*[:,}]'
  also: ['"function"', "'function'"]
  match: {record: ""}
  has: [name, description, parameters]
  where: {type: ^"function"}
  captures: *tool

# A route, or a command of a command line, has these shapes too, so they are not sure.
- name: tool-object
  kind: tool
  words: [arameters]
  line: '\b[pP]arameters["'']?\s*[:,}]'
  also: [execute, strict, Execute]
  match: {record: ""}
  has: [description, parameters, execute|strict]
  unless: {<<: *values, parameters: '^\['}
  captures: *tool

- name: tool-object
  kind: tool
  observable: true
  words: [arameters]
  line: '\b[pP]arameters["'']?\s*[:,}]'
  also: [escription]
  match: {record: ""}
  has: [name, description, parameters]
  unless: {<<: *values, parameters: '^\['}
  needs: parameters
  captures: *tool

- name: tool-object
  kind: tool
  observable: true
  words: [arameters, chema]
  line: '\b(parameters|schema)["'']?\s*[:,}]'
  also: [TOOL, "ools =", "ools:", "ool =", "ool:"]
  match: {record: ""}
  has: [name, description, parameters|schema]
  within: (?i)tools?(_?(def\w*|specs?|schemas?))?$
  unless: *values
  needs: words
  captures: *tool

- name: tool-object
  kind: tool
  words: [chema]
  line: '\bschema\s*[:,}]'
  also: [Tool(]
  match: {record: ""}
  has: [name, description, schema, handler|execute]
  unless: *values
  needs: words
  captures: *tool

- name: tool-constructor
  kind: tool
  strength: sure
  observable: true
  words: [tool, Tool, FunctionDe, FunctionObject]
  line: '([tT]ool(Info|Param|Def\w*|Spec\w*|Metadata|Schema)?|Function(De|Object)\w*)(\.(from|create)\w*)?(<.*>|\[.*\])? ?[({]'
  also: [escription, "Desc:"]
  match:
    record: (?<!Trace)(?<!Span)Tool(Info|Param|Definition|Def|Spec|Specification|Metadata|Schema)?$|Function(Definition|Declaration|Object)(Param)?$
    call: &tool-call (^|\.)(?!(call|run|execute|invoke|find|use|render|on|is)(Tool|_tool))(tool|\w*Tool|\w+_tool|Tool(Param|Definition|Metadata|Spec|Schema)|Function(Definition|Declaration))(\.(from|create)\w*)?$
  has: ['(tool)?desc(ription)?(override)?']
  unless: *values
  captures:
    <<: *tool
    signature: [function, fn, func, coroutine, asyncfn]
    handler: ["2", "1", handler]

- name: tool-constructor
  kind: tool
  languages: [typescript]
  words: [tool(, Tool(, tool<]
  also: [inputSchema, parameters]
  match: {call: ^(tool|(dynamic|define|create)Tool)$}
  has: [inputschema|parameters]
  lacks: description
  captures: *tool

# A wrapper in the style of `registerTool`, with the name first.
- name: tool-constructor
  kind: tool
  strength: sure
  observable: true
  languages: [typescript, python]
  words: [Tool(, _tool(]
  also: [escription]
  match: {call: *tool-call}
  has: [description, "0"]
  unless: {<<: *values, "0": '^(\{|=>)'}
  needs: name
  captures: {<<: *tool, name: [name, "0"]}

# Its description is in a record that is spread into it.
- name: tool-constructor
  kind: tool
  languages: [typescript]
  words: ["tool({", "Tool({"]
  also: ["..."]
  match: {call: ^(tool|\w+Tool)$}
  has: [execute|handler]
  lacks: description
  holds: \.\.\.\w
  only-items: true
  captures: *tool

# The project's own helper, in another package.
- name: tool-helper
  kind: tool
  words: [Tool(, _tool(]
  line: (make|create|define|build|new)\w*(Tool|_tool)\(\s*["']
  match: {call: (^|\.)(make|create|define|build|new)\w*(Tool|_tool)$}
  where: {"0": '^"'}
  only-items: true

- name: tool-builder
  kind: tool
  words: ["::builder(", "Args::default(", .builder(, .newBuilder(]
  line: Tool|Function
  match: {chain: '(Tool(Spec|Specification|Definition|Callback)?|Function(ObjectArgs|Definition|Declaration))\.(builder|default|newBuilder)\(\)'}
  has: [description]
  captures:
    name: [name, builder]
    text: [description]
    parameters: [inputschema1, inputschema, inputtype, parameters, builder2, builder1]

- name: tool-by-position
  kind: tool
  strength: sure
  words: [registerTool(, registerToolTask(, .tool(, "tool('", 'tool("', "tool(\n", Tool::new(]
  languages: [typescript, rust]
  match: {call: (^|\.)(registerTool(Task)?|tool)$|^Tool\.new$}
  has: ["0", "1"]
  unless: {"0": '^(\{|=>)'}
  only-items: true
  captures:
    name: ["0"]
    text: [description, "1"]
    parameters: [inputschema, parameters, "2", "1"]

- name: tool-by-position
  kind: tool
  strength: sure
  languages: [go]
  words: [Tool(, "Tool[", ToolWithRawSchema(]
  line: \b(New|Infer)\w*Tool
  match: {call: '(^|\.)(New|Infer)\w*Tool(WithRawSchema)?$'}
  has: ["0"]
  unless: {"0": '^(\{|=>|ctx$)'}
  needs: name
  captures:
    name: ["0"]
    text: [description, "1"]
    parameters: ["2"]
    options: []
    handler: ["2"]

- name: tool-decorator
  kind: tool
  strength: sure
  languages: [python, rust]
  words: [tool, _function]
  line: '(@|#\[)[\w.:]*(tool|ai_function|kernel_function)'
  match:
    decorator: (^|\.)(tool|tool_plain|function_tool|beta_(async_)?tool|ai_function|kernel_function|register_tool|rig_tool)$
  captures:
    name: [name, nameoverride, "0"]
    text: [description, descriptionoverride, "1"]
    parameters: [argsschema, inputschema, schema, parameters, "2"]
    signature: [function]

- name: tool-decorator
  kind: tool
  languages: [python]
  words: [.action(]
  also: [browser_use]
  match: {decorator: (registry|tools|controller)\.action$}
  captures: {text: [description, "0"], parameters: [parammodel], signature: [function]}

- name: tool-function
  kind: tool
  languages: [python]
  words: [.tool(, add_tool(, Tool.from_, FunctionTool(, function_tool(]
  match: {call: '\.tool$|(mcp|server|app|self)\.add_tool$|Tool\.from_(defaults|function)$|^(FunctionTool|function_tool)$'}
  captures:
    <<: *tool
    signature: [function, fn, func, coroutine, asyncfn, "0"]

- name: tool-class
  kind: tool
  languages: [python]
  words: [Tool]
  line: ^\s*class \w+(\[.*\])?\([^)]*Tool|^\s+[\w.]*Tool(\[.*\])?,?$
  match: {class: 'Tool(Base|V?\d)?$'}
  only-items: true
  captures: &tool-class
    name: [name, toolname]
    text: [description, tooldescription]
    parameters: [argsschema, parameters, inputschema, inputs, parametersschema, parameterschema, schema, args, params, argstype, argsshape, inputshape]
    signature: [run, arun, forward, execute, call, function]

- name: tool-class
  kind: tool
  languages: [typescript, rust]
  words: ["Tool {", "Tool<", "Tool\n", "Tool implements", "Tool,", "Tool for ", ToolBase]
  line: (extends|implements|impl(<.*>)?) [\w.:]*Tool(Base)?\b
  match: {class: 'Tool(Base)?$'}
  only-items: true
  captures: {<<: *tool-class, signature: []}

# The project's own base class may have any name.
- name: tool-class
  kind: tool
  languages: [python, typescript]
  words: [Tool(, Tool extends]
  line: class \w+Tool(\(| extends)
  also: [escription]
  match: {class: .}
  has: [name|toolname, description]
  where: {itself: Tool$}
  needs: parameters
  captures: {<<: *tool-class, signature: []}

- name: tool-methods
  kind: tool
  languages: [go]
  words: [") Description() string"]
  match: {class: ""}
  has: [name, description, parameters|inputschema|schema|parametersschema]
  only-items: true
  captures: {<<: *tool-class, signature: []}

# These hand a model tools whose text is somewhere else.
- name: tool-list
  kind: tool
  words: [ListToolsRequestSchema, tools/list]
  match: {call: \.setRequestHandler$}
  where: {"0": ListToolsRequestSchema|tools/list}

- name: tool-list
  kind: tool
  words: [on_list_tools]
  match: {call: Server$}
  has: [onlisttools]

- name: tool-list
  kind: tool
  words: [.list_tools(, tools.register(, .registerTool(, .addTool(, .AddTool(, from_openapi(, FunctionTool.from(, .Infer]
  match:
    decorator: \.list_tools$
    call: (^|\.)tools\.register$|\.(registerTool|addTool|AddTool)$|^FastMCP\.from_openapi$|^FunctionTool\.from$|\.Infer\w*Tool$

- name: tool-list
  kind: tool
  languages: [python]
  words: [spec_functions]
  match: {class: ToolSpec$}
  has: [specfunctions]
