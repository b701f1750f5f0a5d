"""Each name that a signal goes by. A row is the signal, code with a `%s`, the names that fill it, and a near miss."""

import pytest

from samples import DOCSTRING, HELPER, IN_CSHARP, IN_JAVA, JSON_SCHEMA, LONG, RULE, ZOD

SAID = f'"{RULE}"'
NAMED = 'name="find", description="Find an order."'
IN_RUST = "fn ask() { %s; }"
IN_GO = "func ask() { %s }"

# The name gives an item.
ITEMS = [
    ("tool-definition", "ts", f"x = {{ name: 'find', description: 'Find an order.', %s: {ZOD} }}", "inputSchema input_schema args_schema parametersJsonSchema parameters_json_schema", "outputSchema"),
    ("tool-constructor", "go", 'var x = api.%s{Name: "find", Description: "Find an order."}', "Tool ToolInfo ToolParam ToolDefinition ToolDef ToolSpec ToolSpecification ToolMetadata ToolSchema FunctionDefinition FunctionDeclaration FunctionObject FunctionDefinitionParam", "TraceTool SpanTool Toolbar"),
    ("tool-constructor", "py", f"x = %s({NAMED})", "tool Tool make_tool ToolParam ToolDefinition ToolMetadata ToolSpec ToolSchema FunctionDefinition FunctionDeclaration Tool.from_schema Tool.create", "call_tool runTool executeTool invoke_tool find_tool useTool renderTool onTool isTool"),
    ("tool-constructor", "ts", f"const find = %s({{ parameters: {ZOD} }})", "tool dynamicTool defineTool createTool", "callTool"),
    ("tool-helper", "ts", "import * as b from 'b'\nimport { makeTool, createTool, defineTool, buildTool, newTool, make_tool, findTool } from 'b'\n%s('find')", "makeTool b.makeTool createTool defineTool buildTool newTool make_tool", "findTool"),
    ("tool-by-position", "java", "import a.McpSchema.Tool;\n" + IN_JAVA % 'new %s("find", "Find an order.", schema)', "Tool", "PowerTool"),
    ("tool-by-position", "java", "import a.McpSchema.Tool;\n" + IN_JAVA % 'new %s("find", "Finder", "Find an order.", schema)', "Tool", "PowerTool"),
    ("harness-tool", "ts", "%s.register({ name: 'find', description: 'Find an order.' })", "tools ctx.tools", "devtools"),
    ("tool-builder", "java", IN_JAVA % '%s().name("find").description("Find an order.").build()', "Tool.builder ToolSpec.builder ToolSpecification.builder ToolDefinition.builder FunctionToolCallback.builder FunctionDefinition.builder FunctionDeclaration.builder FunctionDeclaration.newBuilder", "Toolbar.builder"),
    ("tool-by-position", "ts", "%s('find', 'Find an order.', {}, run)", "tool server.tool server.registerTool tasks.registerToolTask", "server.callTool"),
    ("tool-by-position", "rs", IN_RUST % '%s("find", "Find an order.", schema)', "Tool::new", "Pool::new"),
    ("tool-by-position", "go", 'var x = %s("find", "Find an order.", schema)', "NewTool mcp.NewTool mcp.NewToolWithRawSchema utils.InferTool utils.InferStreamTool", "mcp.CallTool"),
    ("tool-decorator", "py", "@%s\n" + DOCSTRING, "tool a.tool_plain function_tool beta_tool beta_async_tool ai_function kernel_function a.register_tool", "toolbar"),
    ("tool-decorator", "py", "import browser_use\n@%s.action('Find an order.')\ndef find(id: str): ...", "tools controller self.registry", "admin"),
    ("tool-decorator", "rs", '#[%s(description = "Find an order.")]\nfn find(id: String) {}', "tool rig_tool rig::tool", "toolbar"),
    ("tool-decorator", "java", 'class A { @%s(description = "Find an order.") void find() {} }', "Tool McpTool dev.langchain4j.agent.tool.Tool DefineKernelFunction", "Toolbar"),
    ("tool-function", "py", DOCSTRING + "x = %s(find)", "mcp.tool mcp.add_tool server.add_tool app.add_tool self.add_tool Tool.from_function FunctionTool.from_defaults FunctionTool function_tool", "bar.add_tool"),
    ("tool-function", "cs", IN_CSHARP % '%s((string id) => 1, "find", "Find an order.")', "AIFunctionFactory.Create KernelFunctionFactory.CreateFromMethod kernel.CreateFunctionFromMethod", "Factory.Create"),
    ("tool-function", "cs", IN_CSHARP % '%s((string id) => 1, new() { Name = "find" })', "McpServerTool.Create", "McpServer.Create"),
    ("tool-class", "py", 'class Find(%s):\n    name = "find"\n    description = "Find an order."', "Tool BaseTool ToolBase", "Toolbar"),
    ("tool-class", "cs", 'class A : %s { public override string Name => "find"; public override string Description => "Find an order."; }', "AIFunction AIFunctionDeclaration AITool", "AIFunctionFilter"),
    ("tool-methods", "go", f'func (t *T) Name() string {{ return "find" }}\nfunc (t *T) Description() string {{ return "Find an order." }}\nfunc (t *T) %s() string {{ return `{JSON_SCHEMA}` }}', "Parameters InputSchema Schema ParametersSchema", "Flags"),
    ("system-message", "py", f"x = Message(role=%s, content={SAID})", "'system' 'developer' Role.SYSTEM Role.System self.system_role self.system_message_role", "'user' 'systems'"),
    ("system-message", "py", f"x = Message(role='system', %s={SAID})", "content contents text parts", "title"),
    ("system-message", "py", f"x = %s({SAID})", "SystemMessage SystemPromptPart SystemMessagePromptTemplate.from_template ChatMessage.from_system ChatMessage.system", "OnSystemMessage"),
    ("system-message", "rs", IN_RUST % f"%s({SAID})", "Message::system Message::System Message::new_system SystemMessage::new agent.preamble agent.append_preamble", "Event::System"),
    ("system-message", "go", IN_GO % f"%s({SAID})", "openai.SystemMessage api.NewSystemMessage", "api.IsSystemMessage"),
    ("system-message", "java", IN_JAVA % f"%s({SAID})", "SystemMessage.from SystemMessage.systemMessage", "SystemMessage.equals"),
    ("system-message", "ts", f"x = ChatPromptTemplate.%s([['system', {SAID}]])", "fromMessages", "toMessages"),
    ("system-message", "cs", IN_CSHARP % f"all.Add(new %s, {SAID}))", "ChatMessage(ChatRole.System ChatMessageContent(AuthorRole.Developer (ChatRole.System", "Grant(ChatRole.System"),
    ("system-method", "java", "import a.ChatClient;\n" + IN_JAVA % f"builder.%s({SAID})", "system defaultSystem systemMessage systemMessageProvider addSystemMessage addDeveloperMessage instruction instructions systemInstruction systemPrompt", "systemName"),
    ("system-method", "cs", IN_CSHARP % f"var x = %s({SAID})", "all.AddSystemMessage all.AddDeveloperMessage ChatMessage.CreateSystemMessage ResponseItem.CreateSystemMessageItem ResponseItem.CreateDeveloperMessageItem SystemChatMessage DeveloperChatMessage", "log.ShowSystemMessage"),
    ("system-method", "cs", IN_CSHARP % f"var x = new %s({SAID})", "ChatHistory", "EditHistory"),
    ("system-option", "py", f"send(model=m, %s={SAID})", "system system_prompt systemPrompt system_instruction system_instructions system_message instruction instructions preamble", "subsystem"),
    ("system-option", "py", f"send(%s=m, system={SAID})", "model model_id model_name model_client llm messages tools contents chat_client", "models"),
    ("system-option", "cs", IN_CSHARP % f"Send(new %s {{ Model = m, System = {SAID} }})", "MessageCreateParams MessageRequest ()", "Car"),
    ("agent-instructions", "py", f"x = %s(instructions={SAID})", "Agent LlmAgent create_agent create_react_agent create_deep_agent client.as_agent", "find_agent"),
    ("agent-instructions", "py", f"x = Agent(%s={SAID})", "system_prompt system_message instruction instructions backstory", "name"),
    ("agent-instructions", "go", f"var x = adk.%s{{Instruction: {SAID}}}", "Agent ChatModelAgentConfig", "AgentLog"),
    ("agent-instructions", "cs", IN_CSHARP % f"Send(new %s {{ Instructions = {SAID} }})", "ChatCompletionAgent ChatOptions AIContext PromptExecutionSettings AgentDefinition ()", "Recipe"),
    ("agent-instructions", "cs", IN_CSHARP % f"client.%s(instructions: {SAID})", "CreateAgent CreateAgentAsync CreateAIAgent", "CreateRecipe"),
    ("agent-instructions", "cs", IN_CSHARP % f"client.%s({SAID})", "AsAIAgent CreateAIAgent", "GetAIAgent"),
    ("agent-tools", "py", DOCSTRING + "x = %s(tools=[find])", "Agent create_agent create_react_agent create_deep_agent client.as_agent", "find_agent"),
    ("server-instructions", "py", f"x = %s('a', instructions={SAID})", "FastMCP Server", "Recipe"),
    ("server-instructions", "rs", IN_RUST % f"%s {{ instructions: Some({SAID}.into()) }}", "ServerInfo ServerOptions ServerConfig", "ServerNotes"),
    ("server-instructions", "rs", IN_RUST % f"info.%s({SAID})", "with_instructions", "without_instructions"),
    ("prompt-callback", "py", f"@%s\ndef ask(): return {SAID}", "agent.system_prompt agent.instructions dynamic_prompt", "agent.prompt"),
    ("system-prompt-constant", "py", f"%s = {SAID}", "SYSTEM_PROMPT SYSTEM_MESSAGE SYSTEM_INSTRUCTION MY_SYSTEM_INSTRUCTIONS", "SYSTEM_NOTE"),
    ("prompt-constant", "ts", f"const %s = {SAID}", "systemPrompt system_prompt systemMessage system_message systemInstruction systemInstructions", "systemNote"),
    ("prompt-constant", "py", f'%s = "{LONG}"', "PROMPT INSTRUCTION INSTRUCTIONS PREAMBLE REVIEW_TMPL PREAMBLE_TMPL prompt instructions prompt_template prompt_tmpl promptText prompt_str", "PROMPT_HELP"),
    ("prompt-text", "py", 'x = "You are a careful %s who keeps to the point."', "assistant agent expert AI model specialist", "visitor"),
    ("prompt-text", "py", 'x = "You are %s agent who keeps to the point."', "a an the", "no"),
    ("prompt-text", "py", 'x = "You MUST %s with one word and no more."', "answer respond return call use", "register"),
    ("prompt-text", "py", 'x = "Your %s is to keep to the point."', "task job", "turn"),
    ("prompt-text", "py", 'x = "你是一%s客服助手，请用一个词回答用户提出的问题。"', "个 名 位", "直"),
    ("prompt-builder", "py", f"def %s_system_prompt(): return {SAID}", "build create make render generate compose assemble _build", "has"),
    ("prompt-builder", "ts", f"const %sSystemPrompt = () => {SAID}", "build create make render generate compose assemble", "has"),
    ("prompt-file", "py", 'x = fetch("prompts/rules.%s")', "md txt j2 jinja jinja2 hbs prompt prompty tpl tmpl st liquid", "csv"),
    ("prompt-file", "ts", "x = fetch('prompts/rules.%s')", "md txt j2 jinja jinja2 hbs prompt prompty tpl tmpl st liquid", "csv"),
    ("prompt-file", "ts", "import x from './prompts/rules.%s'", "md?raw txt?raw", "csv?raw"),
    ("prompt-template", "py", f"x = %s({SAID})", "PromptTemplate PromptTemplate.from_template ChatPromptTemplate.fromTemplate PromptTemplate.from", "PromptTemplate.load"),
    ("message-annotation", "java", f"interface A {{ @%s({SAID}) String ask(); }}", "UserMessage StructuredPrompt", "UserName"),
    ("injected-message", "py", f"x = Message(role=%s, content={SAID})", "'user' Role.USER", "'users'"),
    ("injected-message", "go", f"var x = Message{{Role: %s, Content: {SAID}}}", "openai.ChatMessageRoleUser schema.User", "schema.Users"),
    ("injected-message", "py", f"x = %s({SAID})", "HumanMessage lc.HumanMessage UserMessage UserPromptPart createUserMessage NewUserMessage ChatMessage.from_user Message.user", "showUserMessage"),
    ("injected-message", "java", IN_JAVA % f"%s({SAID})", "UserMessage.from chat.user chat.defaultUser params.addUserMessage userMessage reprompt", "log.superuser"),
    ("injected-message", "cs", IN_CSHARP % f"var x = %s({SAID})", "all.AddUserMessage ChatMessage.CreateUserMessage UserChatMessage k.InvokePromptAsync k.InvokePromptStreamingAsync k.CreateFunctionFromPrompt Factory.CreateFromPrompt", "ui.ShowUserMessage"),
    ("injected-message", "cs", IN_CSHARP % f"all.Add(new %s(ChatRole.User, {SAID}))", "ChatMessage ChatMessageContent", "Grant"),
    ("server-prompt", "py", f"@%s.prompt()\ndef ask(): return {SAID}", "mcp server app", "click"),
    ("server-prompt", "py", f"def ask(): return {SAID}\n%s.add_prompt(ask)", "mcp server", "form"),
    ("server-prompt", "ts", f"server.%s('ask', {{}}, () => {SAID})", "registerPrompt", "unregisterPrompt"),
    ("harness-prompt-section", "ts", f"%s({{ name: 'a', text: {SAID} }})", "systemPrompt.section ctx.systemPrompt.context", "systemPrompt.remove"),
]

# The name is evidence, with or without an item.
EVIDENCE = [
    ("tool-list", "ts", "%s(given)", "tools.register ctx.tools.register server.registerTool server.addTool FunctionTool.from", "ctx.devtools.register"),
    ("tool-list", "go", IN_GO % "%s(given, run)", "s.AddTool utils.InferTool", "s.AddToolbar"),
    ("tool-list", "py", "x = %s(spec)", "FastMCP.from_openapi", "Client.from_openapi"),
    ("tool-list", "ts", "server.setRequestHandler(%s, list)", "ListToolsRequestSchema 'tools/list'", "'roots/list'"),
    ("agent-message", "ts", "%s(note)", "agent.inject agent.steer subAgent.followup context.extend_messages context.extend_tools", "car.steer"),
    ("prompt-template", "go", IN_GO % "prompt.%s(schema.FString, parts)", "FromMessages", "ToMessages"),
    ("provider-request", "py", "%s(model=m)", "c.chat.completions.create c.chat.completions.stream c.chat.completions.parse c.responses.create c.responses.stream c.responses.parse c.generate_content c.generate_content_stream c.generate_content_async c.converse c.converse_stream c.interactions.create litellm.completion litellm.acompletion ollama.chat ollama.generate c.messages.tool_runner c.messages.create c.messages.stream c.messages.parse completion acompletion c.invoke_model c.invoke_model_with_response_stream", "c.responses.delete ollama.pull"),
    ("provider-request", "ts", "x = %s({ model })", "c.generateContent c.generateContentStream ConverseCommand ConverseStreamCommand c.messages.toolRunner", "ConverseError"),
    ("provider-request", "go", "var x = api.%s{Model: m}", "ChatCompletionRequest ChatCompletionMessage ChatCompletionNewParams MessageNewParams BetaMessageNewParams ResponseNewParams ChatRequest GenerateContentConfig ConverseInput ConverseStreamInput", "ChatCompletionResponse"),
    ("provider-request", "go", IN_GO % "llms.%s(ctx, m)", "GenerateFromSinglePrompt TextParts", "CountTokens"),
    ("provider-request", "rs", IN_RUST % "%s(x)", "CreateChatCompletionRequestArgs::default CreateResponseArgs::default r.system_instruction r.set_system_instruction SystemContentBlock::Text FunctionDeclaration::new FunctionDeclaration::default ToolSpecification::builder", "FunctionDeclaration::parse"),
    ("provider-request", "java", IN_JAVA % "%s.builder().build()", "ChatCompletionCreateParams ResponseCreateParams MessageCreateParams ChatRequest ConverseRequest a.b.ChatRequest", "EmbeddingCreateParams"),
    ("provider-request", "java", IN_JAVA % "ChatClient.create(m).prompt().%s()", "call stream", "mutate"),
    ("provider-request", "cs", IN_CSHARP % "client.%s(all)", "CompleteChat CompleteChatAsync CompleteChatStreaming CompleteChatStreamingAsync CreateResponseAsync CreateResponseStreamingAsync Messages.Create Messages.CreateStreaming", "CreateResponse"),
    ("guardrail", "java", IN_JAVA % "%s(why, text)", "reprompt this.reprompt", "noreprompt"),
    ("sdk-request", "ts", "%s({ model, messages })", "generateText streamText generateObject streamObject", "generateImage"),
    ("sdk-request", "ts", "generateText({ %s })", "system instructions prompt messages tools", "words"),
    ("sdk-prompt", "ts", f"%s({{ model, prompt: {SAID} }})", "generateText streamText generateObject streamObject", "generateImage"),
    ("request-middleware", "ts", "x = { %s: (one) => one }", "transformParams transformRequestBody", "transformResult"),
    ("model-class", "py", "class Acme(%s):\n    def generate(self): ...", "LanguageModelV2 BaseChatModel BaseChatOpenAI LLM BaseLlm ChatCompletionClient", "LLMError"),
    ("model-class", "py", "class Acme(LLM):\n    def %s(self): ...", "chat achat generate doGenerate create complete completion _call stream", "count"),
    ("model-class", "java", "class A implements %s { void chat() {} }", "ChatModel StreamingChatModel ChatLanguageModel StreamingChatLanguageModel", "ChatModelListener"),
    ("model-class", "cs", "class A : %s { Task GetChatMessageContentsAsync() {} }", "IChatClient IChatCompletionService", "IChatClientFactory"),
    ("request-converter", "ts", "function %s(all) { return all.map(m => m.tool_calls) }", "convertToAcmePrompt convertToAcmeInput convertToAcmeContents prepareTools convertMessages toAcmeMessages formatMessages mapMessages buildMessages transformMessages serializeMessages", "countMessages"),
    ("request-converter", "py", "def %s(all): return [m.tool_calls for m in all]", "convert_message _prepare_messages_for_acme convert_tools_to_acme to_message_dict to_message_dicts", "convert_messages_from_acme"),
    ("request-converter", "java", "class A { Object %sWire(M m) { if (m instanceof SystemMessage s) return s; } }", "to convert map build create prepare format", "log"),
    ("wire-message", "py", "x = {'type': %s: id}", "'tool_result','tool_use_id' 'function_call_output','call_id'", "'text','tool_use_id'"),
    ("wire-message", "ts", "x = { %s: { toolUseId } }", "functionResponse toolResult", "result"),
    ("history-trimming", "py", "def %s(all, tokens): ...", "trim_messages prune_history truncate_conversation _compact_messages compactHistory pruneConversation", "trim_names"),
    ("history-trimming", "py", "x = %s(all)", "trim_messages ProcessHistory", "ui.trim_messages"),
    ("history-trimming", "rs", "impl %s { fn apply(&self, all: Vec<Message>) {} }", "SlidingWindow TokenWindow Compactor", "MainWindow"),
    ("history-trimming", "java", IN_JAVA % "%s()", "MessageWindowChatMemory.builder TokenWindowChatMemory.withMaxTokens", "TokenWindowChatMemory.class.getName"),
    ("history-trimming", "cs", "class A : %s {}", "IChatReducer IChatHistoryReducer", "IStateReducer"),
    ("history-trimming", "cs", IN_CSHARP % "new %sReducer(9)", "ChatHistoryTruncation ChatHistorySummarization MessageCountingChat SummarizingChat", "State"),
]

# The rest of the match decides.
SCHEMA_VALUES = "z.string() v.optional(x) t.null() Type.String() Schema.String {}"
CONDITIONS = [
    ("tool-definition", "ts", f"x = {{ description: 'Find an order.', inputSchema: {ZOD}, %s: run }}", "execute handler", "render"),
    ("tool-definition", "ts", f"x = {{ name: 'find', description: %s, inputSchema: {ZOD} }}", "'Find.'", SCHEMA_VALUES),
    ("tool-constructor", "ts", "x = makeTool('find', { description: %s })", "'Find.'", SCHEMA_VALUES),
    ("tool-object", "ts", f"const tool = {{ name: 'find', description: %s, parameters: {ZOD}, execute }}", "'Find.'", SCHEMA_VALUES),
    ("tool-constructor", "ts", "const shared = { name: 'find', description: 'Find an order.' }\nx = myTool({ ...shared, %s })", "execute handler", "render"),
    ("tool-by-position", "ts", "server.tool(%s, 'Find an order.')", "'find'", "{} ()=>1"),
    ("tool-by-position", "go", 'var x = NewTool(%s, "Find an order.")', '"find"', "ctx T{} func(){}"),
    ("tool-object", "ts", "x = { description: 'Find an order.', parameters: schema, %s: y }", "execute strict", "executed"),
    ("tool-object", "ts", "const %s = { name: 'find', description: 'Find an order.', parameters: unknown } // TOOL", "tool tools TOOL_DEFS toolSpec toolSchemas", "toolbar"),
    ("function-definition", "go", 'var x = T{Function: %s{Name: "find", Description: "Find an order.", Parameters: p}}', "F", "TraceF SpanF"),
    ("system-message", "ts", f"x = {{ role: 'system', content: {SAID}, %s: y }}", "name", "key timestamp createdAt time"),
    ("system-message", "ts", f"%s({{ role: 'system', content: {SAID} }})", "send", "setLines useState ChatResponse ChatResult"),
    ("system-message", "ts", "x = { role: 'system', content: %s.string() }", "given", "z Type Schema v"),
    ("system-message", "py", f"x = SystemMessage(%s={SAID})", "content text", "title"),
    ("injected-message", "ts", f"x = {{ role: 'user', %s: {SAID} }}", "content text parts", "title"),
    ("injected-message", "ts", f"x = {{ role: 'user', content: {SAID}, %s: y }}", "name", "id key createdAt"),
    ("injected-message", "ts", f"%s({{ role: 'user', content: {SAID} }})", "send", "setLines useState"),
    ("system-option", "cs", IN_CSHARP % f"Send(new Request {{ System = {SAID}, %s = x }})", "Model Messages", "Units"),
    ("agent-instructions", "cs", IN_CSHARP % f"Run(new ChatOptions {{ %s = {SAID} }})", "Instructions ChatSystemPrompt", "CareInstructions"),
    *(
        ("prompt-constant", "py", f"T = 'You are a clerk in a shop.'\n{name} = (%s)", "[T] T+more dedent(T) cleandoc(T) Sprintf(T) T.format() T.strip() T.trim() T.to_string() sep.join([T]) read_text('a.md')", "T.lower()")
        for name in ("system_prompt_a", "clerk_prompt")
    ),
    ("prompt-text", "ts", "x = { %s: 'You are a helpful assistant.' }", "first", "placeholder example help hint label"),
    ("provider-request", "py", "c.messages.create(%s)", "model=m max_tokens=9 **given ANTHROPIC", "to=phone"),
    ("request-middleware", "ts", "x = { transformParams: %s.change }", "own", "this options config"),
    ("request-middleware", "ts", "x = { transformRequestBody: %s.change }", "own", "config"),
    ("model-class", "py", "class %sModel(LLM):\n    def generate(self): ...", "Acme", "Fake Mock Replay"),
    ("model-class", "java", "class A implements ChatModel { void %s() {} }", "chat doChat generate call stream", "count"),
    ("model-class", "java", "class %s implements ChatModel { void chat() {} }", "Acme", "FakeModel MockModel DisabledModel"),
    ("model-class", "java", "interface %s extends ChatModel { void chat(); }", "Acme", "StreamingChatModel"),
    ("model-class", "cs", "class %sClient : IChatClient { Task GetResponseAsync() {} }", "Acme", "Fake Mock Delegating"),
    ("request-converter", "ts", "function toMessages(m) { return { %s } }", ["a: 'tool_use'", "a: 'tool_result'", "function_call", "functionCall", "functionDeclarations", "input_schema", "toolSpec", "toolChoice", "tool_call_id", "system_instruction", "role: 'system'", "a() { switch (m) { case 'system': } }", "parameters: m", "reasoning_content", "'type': 'thinking'"], ["title"]),
    ("request-converter", "py", "def to%smessages(all): return [m.tool_calls for m in all]", "_acme_", "UI_ Ui_ _ui_ _display_ View_ Render_ _from_ _response_"),
    ("request-converter", "java", "class A { Object toWire(M m) { %s } }", ["switch (m) { case SystemMessage s: return s; }", "switch (m) { case SYSTEM: return s; }", "return m == MessageType.SYSTEM;"], ["return of(MessageType.SYSTEM);"]),
    ("request-converter", "java", "class A { Object %s(M m) { return m instanceof SystemMessage; } }", "mapAll", "map mapRow convertFrom"),
    ("history-trimming", "rs", "fn trim_history(%s) {}", "tokens:u8 role:R all:Vec<Message>", "lines:u8"),
]

# The name takes a system prompt, tools or a history, and is no evidence.
CLOCK = "now = f'At {datetime.now()}'\n"
SOME = "tools = list({a, b})\n"
RECENT = "messages = history[-10:]\n"
SINKS = [
    ("volatile-prefix", "py", CLOCK + "%s(system=now)", "llm.chat model.achat our_provider.chat_with_tools client.respond model.response model.aresponse llm.invoke llm.ainvoke llm.stream llm.astream llm.complete llm.generate client.create get_llm().chat", "room.chat"),
    ("volatile-prefix", "go", 'var now = "At " + time.Now().String()\n' + IN_GO % "%s(Options{System: now})", "p.Chat llm.ChatStream model.Stream model.Generate", "room.Chat"),
    ("volatile-prefix", "py", CLOCK + "def %s(): return now", "system_prompt _system_prompt get_system_prompt format_system_prompt construct_system_prompt get_system_instruction system_instructions system_prompt_text", "log_system_prompt"),
    ("volatile-prefix", "py", CLOCK + "x = Message(%s, now)", "'system'", "'user'"),
    ("unstable-tool-order", "py", SOME + "llm.%s(tools)", "bind_tools bindTools tools with_tools WithTools BindTools", "count_tools"),
    ("unstable-tool-order", "py", SOME + "def %s(): return tools", "get_tool_definitions tool_defs tool_specs tool_schemas getToolDefs toolSpecs toolSchemas", "tool_names"),
    ("sliding-window", "py", RECENT + "c.%s(messages=messages)", "messages.create messages.stream completions.create", "messages.save"),
    ("sliding-window", "cs", "class A { void ask(List<ChatMessage> history) { client.%s(history.TakeLast(10)); } }", "GetResponseAsync GetStreamingResponseAsync GetChatMessageContentAsync GetChatMessageContentsAsync", "GetSummaryAsync"),
    ("sliding-window", "ts", "x = { %s: ({ messages }) => ({ messages: messages.slice(-10) }) }", "prepareStep", "afterStep"),
    ("sliding-window", "ts", "x = { '%s': (_, output) => { output.messages = output.messages.slice(-10) } }", "experimental.chat.messages.transform", "chat.messages.transformed"),
    ("unstable-tool-order", "rs", "fn %s { let all: HashMap<K, T> = load(); all.values().collect() }", ["every() -> Vec<ToolDefinition>"], ["every(one: Box<ToolDefinition>) -> Vec<T>"]),
    ("unstable-tool-order", "go", "func ask(all map[string]T) { send(Request{%s: slices.Collect(maps.Values(all))}) }", "Tools", "PowerTools"),
    ("sliding-window", "ts", "x = { %s: (messages) => messages.slice(-10) }", "transformContext", "transformView"),
]

TEMPLATES = {f"prompts/rules.{suffix}": RULE for suffix in ["md", "txt", "j2", "jinja", "jinja2", "hbs", "prompt", "prompty", "tpl", "tmpl", "st", "liquid", "csv"]}
HELPERS = "\n".join(HELPER.replace("makeTool", name) for name in ("makeTool", "createTool", "defineTool", "buildTool", "newTool", "make_tool", "findTool"))


def spellings(rows):
    for wanted, suffix, code, names, near_misses in rows:
        for listed, matches in ((names, True), (near_misses, False)):
            for name in listed.split() if isinstance(listed, str) else listed:
                yield pytest.param(wanted, {f"main.{suffix}": code % name}, matches, id=f"{wanted}-{suffix}-{name}")


def signals_in(project):
    return {one["signal"] for one in project.json()["packages"][0]["evidence"]}


@pytest.mark.parametrize(("signal", "source", "matches"), list(spellings(ITEMS)))
def test_a_name_gives_an_item(project, signal, source, matches):
    project.package(None, source | TEMPLATES).package(None, HELPERS, "b")
    assert (signal in signals_in(project)) == matches
    assert bool(project.items()) or not matches


@pytest.mark.parametrize(("signal", "source", "matches"), list(spellings(EVIDENCE + CONDITIONS)))
def test_a_name_is_evidence(project, signal, source, matches):
    assert (signal in signals_in(project.package(None, source | {"a.md": "You are a clerk."}))) == matches


@pytest.mark.parametrize(("rule", "source", "matches"), list(spellings(SINKS)))
def test_a_name_is_a_sink(project, rule, source, matches):
    assert project.package(None, source).rules("--select", "prefix") == [rule] * matches
