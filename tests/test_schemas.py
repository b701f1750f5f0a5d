"""What kvdoc makes of one parameter, `a`, as each library writes it."""

import pytest

FRAMES = {
    "ts": "%s\nconst t = tool({ description: 'Find it.', inputSchema: z.object({ a: %s }) })",
    "js": "%s\nconst t = tool({ description: 'Find it.', inputSchema: { type: 'object', properties: { a: %s } } })",
    "py": '%s\n@tool\ndef t(a: %s):\n    """Find it."""',
    "go": '%s\nvar t = mcp.NewTool("t", mcp.WithDescription("Find it."), %s)',
    "rs": '%s\n#[serde(rename_all = "camelCase")]\nstruct In { %s }\n#[tool(description = "Find it.")]\nfn t(Parameters(i): Parameters<In>) {}',
    "java": 'class A { %s @Tool("Find it.") void t(%s) {} }',
}
STRING, NUMBER, INTEGER = ({"type": name} for name in ("string", "number", "integer"))
STRINGS = {"type": "array", "items": STRING}
LETTERS = {"type": "string", "enum": ["x", "y"]}


def holding(required, **properties):
    return {"type": "object", "properties": properties} | ({"required": list(required)} if required else {})


def nested(depth):
    return {"type": "array", "items": nested(depth - 1)} if depth else {}


BASE = "const base = z.object({ x: z.string(), y: z.number().optional() })"
# The suffix, other code, the parameter, its schema, and whether it is required.
PARAMETERS = [
    ("ts", "", "z.number().int().min(1).max(9).default(3)", INTEGER | {"minimum": 1, "maximum": 9, "default": 3}, False),
    ("ts", "", "z.coerce.number().nullable()", NUMBER | {"nullable": True}, True),
    ("ts", "", "z.string().array().nullish()", STRINGS, False),
    ("ts", "", "z.optional(z.string())", STRING, False),
    ("ts", "", "z.enum(['x', 'y'])", LETTERS, True),
    ("ts", "enum L { X = 'x', Y = 'y' }", "z.nativeEnum(L)", LETTERS, True),
    ("ts", "", "z.union([z.literal('x'), z.literal('y')])", LETTERS, True),
    ("ts", "", "z.union([z.string(), z.number()])", {"anyOf": [STRING, NUMBER]}, True),
    ("ts", "", "z.preprocess(clean, z.string())", STRING, True),
    ("ts", "", "z.lazy(() => z.string())", STRING, True),
    ("ts", "", "z.string().meta({ description: 'A.' })", STRING | {"description": "A."}, True),
    ("ts", BASE, "base.extend({ z: z.string() })", holding("xz", x=STRING, y=NUMBER, z=STRING), True),
    ("ts", BASE, "z.object({}).merge(base)", holding("x", x=STRING, y=NUMBER), True),
    ("ts", BASE, "base.pick({ x: true })", holding("x", x=STRING), True),
    ("ts", BASE, "base.omit({ x: true })", holding("", y=NUMBER), True),
    ("ts", BASE, "base.partial()", holding("", x=STRING, y=NUMBER), True),
    ("ts", BASE, "z.object({ ...base.shape, w: undefined })", holding("x", x=STRING, y=NUMBER), True),
    ("ts", "", "z.object({ type: z.string(), description: z.string() })", holding(["type", "description"], type=STRING, description=STRING), True),
    ("ts", "", "Type.Intersect([Type.Object({ x: Type.String() }), Type.Object({ y: Type.Number() })])", holding("xy", x=STRING, y=NUMBER), True),
    ("ts", "", "Type.Partial(Type.Object({ x: Type.String() }))", holding("", x=STRING), True),
    ("ts", "", "Type.Optional(Type.Array(Type.String(), { minItems: 1 }))", STRINGS | {"minItems": 1}, False),
    ("js", "", "{ type: 'string', required: true, other: 1 }", STRING, True),
    ("js", "", "{ type: ['string', 'null'], default: null }", {"type": ["string", "null"]}, False),
    ("js", "", "{ oneOf: [{ type: 'string' }, { type: 'number' }] }", {"oneOf": [STRING, NUMBER]}, False),
    ("js", "", "{ type: Type.STRING, examples: [1.5, { x: true }] }", STRING | {"examples": [1.5, {"x": True}]}, False),
    ("js", "", "{ type: 'object', additionalProperties: false }", {"type": "object", "additionalProperties": False}, False),
    ("js", "", "{ type: 'object', additionalProperties: { type: 'string' } }", {"type": "object", "additionalProperties": STRING}, False),
    ("js", "const base = () => ({ type: 'string' })", "{ ...base(), description: `In ${unit}.` }", STRING | {"description": "In <unit>."}, False),
    ("js", "", "{ properties: { x: { type: 'string' } }, required: ['x'] }", {"properties": {"x": STRING}, "required": ["x"]}, False),
    ("js", "", "'string'", STRING, True),
    ("js", "", "'word'", {}, True),
    ("js", "", "3", {}, True),
    ("js", "", "{ description: 'A.' }", {"description": "A."}, False),
    ("js", "", "{ type: TypeString }", STRING, False),
    *(("js", "", f"{{ {word}: [{{ x: z.string() }}, z.number()] }}", {word: [holding("x", x=STRING), NUMBER]}, False) for word in ("anyOf", "oneOf", "allOf")),
    ("js", "", "{ type: 'object', additionalProperties: z.string() }", {"type": "object", "additionalProperties": STRING}, False),
    ("js", "", "{ type: 'object', properties: given() }", {"type": "object", "properties": {}}, False),
    ("js", "", "{ type: 'object', properties: { type: 'string' } }", holding(["type"], type=STRING), False),
    ("js", "", "{ ...z.string().min(1), description: 'A.' }", STRING | {"minimum": 1, "description": "A."}, False),
    ("js", "", "{ type: 'array', default: " + "[" * 9 + "]" * 9 + " }", {"type": "array", "default": [[[[[[[["<value>"]]]]]]]]}, False),
    ("js", "", "(x = 'string') => ({ type: x })", STRING, True),
    ("ts", "", "on ? () => z.string() : () => z.number().min(1)", NUMBER | {"minimum": 1}, True),
    ("ts", BASE, "z.object({ ...z.object({ w: z.string() }).shape, ...base.shape })", holding("wx", w=STRING, x=STRING, y=NUMBER), True),
    ("ts", "", "z.object({}).extend({ type: 'string' })", holding(["type"], type=STRING), True),
    ("ts", "", "z.union([z.string()])", STRING, True),
    ("ts", "", "z.preprocess(clean, other, z.string())", STRING, True),
    ("ts", "", "wrap(z.string())", STRING, True),
    ("ts", "", "Type.Required(Type.Optional(Type.String()))", STRING, True),
    ("ts", "", "z.string().optional().required()", STRING, True),
    ("ts", "", "z.string().meta({ type: 'number', title: 'A' })", STRING | {"title": "A"}, True),
    ("ts", "", "z.array(" * 41 + "z.string()" + ")" * 41, nested(40), True),
    ("py", "", "Annotated[str, meta({'title': 'A'}, description='B.')]", STRING | {"title": "A", "description": "B."}, True),
    ("py", "", "str = Field(alias=given)", STRING, True),
    ("py", "class B:\n    x: str\n    model_config: Config", "B", holding("x", x=STRING), True),
    ("py", "", "str, b: None | Context, c: 'Context[list[X]]', d: Optional[Context], agent: Agent, team: Optional[Team] = None", STRING, True),
    ("py", "", "Annotated[str, 'The Context']", STRING | {"description": "The Context"}, True),
    ("go", "type In struct { A string `json:\"a\"` }", "mcp.WithRawInputSchema(Reflect(In{})), other", STRING, True),
    ("go", "", 'mcp.WithRawInputSchema(`{"type": "object", "properties": {"a": {"type": "string"}}}`)', STRING, False),
    ("go", "", 'mcp.WithString("a"), mcp.String("b"), given', STRING, False),
    ("rs", '#[serde(rename_all = "lowercase")]\nenum L { OneMore }', "a: L", {"type": "string", "enum": ["onemore"]}, True),
    ("rs", "struct B { x: u8 }", "a: String, #[serde(skip)] b: B", STRING, True),
    ("py", "", "str = Field('x', description='A.', max_length=3)", STRING | {"default": "x", "description": "A.", "maxLength": 3}, False),
    ("py", "", "str = Field(..., description='A.')", STRING | {"description": "A."}, True),
    ("py", "", "Annotated[int, 'A.', Field(ge=1)]", INTEGER | {"description": "A.", "minimum": 1}, True),
    ("py", "", "list[str] = ['x']", STRINGS | {"default": ["x"]}, False),
    ("py", "", "str | int", {"anyOf": [STRING, INTEGER]}, True),
    ("py", "", "str | None = None", STRING | {"nullable": True}, False),
    ("py", "class L(str, Enum):\n    X = 'x'\n    Y = 'y'", "L", LETTERS, True),
    ("py", "class B:\n    x: str\nclass C(B):\n    y: int = Field(1, alias='z')\n    _w: int\n    v: ClassVar[int]\n    u = 1", "C", holding("x", x=STRING, z=INTEGER | {"default": 1}), True),
    ("py", "class B:\n    x: list[B]", "B", holding("x", x={"type": "array", "items": {"type": "object"}}), True),
    ("py", "", "str, c: RunContext[X], s: Annotated[X, InjectedState], d=Depends(x), *more, ctx=None, r: 'Context[X]' = None", STRING, True),
    ("go", "", 'mcp.WithString("a", mcp.Required(), mcp.Enum("x", "y"))', LETTERS, True),
    ("go", "", 'mcp.WithNumber("a", mcp.DefaultNumber(2), mcp.Min(1)), mcp.WithReadOnlyHintAnnotation(true)', NUMBER | {"default": 2, "minimum": 1}, False),
    ("go", 'type In struct { A string `json:"a,omitempty"`\nb int\nC int `json:"-"` }', "mcp.WithInputSchema[In]()", STRING, False),
    ("rs", "", "a: Option<Vec<String>>, #[serde(skip)] b: u8", STRINGS, False),
    ("rs", "struct B { a: String }", "#[serde(flatten)] b: B", STRING, True),
    ("rs", '#[serde(rename_all = "snake_case")]\nenum L { OneMore, HTTPCall }', "a: L", {"type": "string", "enum": ["one_more", "http_call"]}, True),
    ("rs", '#[serde(rename_all = "kebab-case")]\nstruct B { one_more: u8 }', "a: B", holding(["one-more"], **{"one-more": INTEGER}), True),
    ("rs", '#[serde(rename_all = "camelCase")]\nstruct B { one_more: u8 }', "a: B", holding(["oneMore"], oneMore=INTEGER), True),
    ("java", "", '@P(name = "a", value = "A.", required = false) int b', INTEGER | {"description": "A."}, False),
    ("java", "enum L { x, y }", "L a", LETTERS, True),
    ("java", "", '@P("A.") OrderClient a, OrderClient b', {"description": "A."}, True),
]  # fmt: skip


@pytest.mark.parametrize(("suffix", "code", "parameter", "schema", "required"), PARAMETERS)
def test_parameters(project, suffix, code, parameter, schema, required):
    [tool] = project.package(None, {f"a.{suffix}": FRAMES[suffix] % (code, parameter)}).shown()
    assert tool["schema"] == holding("a" * required, a=schema)
    kinds = schema.get("type") or [
        one["type"] for one in schema.get("anyOf") or schema.get("oneOf") or [{"type": "any"}]
    ]
    assert tool["parameters"][0]["type"] == (" | ".join(kinds) if isinstance(kinds, list) else kinds)


def test_a_builder_that_adds_properties(project):
    schema = (
        'JsonObjectSchema.builder().addStringProperty("a", "A.").addEnumProperty("b", List.of("x", "y"))'
        '.addProperty("c", JsonArraySchema.builder().items(JsonStringSchema.builder().build()).build())'
    )
    for required in ('required("a", "b")', 'required(List.of("a", "b"))'):
        tool = f'ToolSpecification.builder().name("t").description("Find it.").parameters({schema}.{required}.build()).build()'
        [found] = project.package(None, {"A.java": f"class A {{ Object t = {tool}; }}"}).shown()
        assert found["schema"] == holding("ab", a=STRING | {"description": "A."}, b=LETTERS, c=STRINGS)


@pytest.mark.parametrize(
    "schema",
    ["[{ name: 'a', type: 'string', required: true }, other]", "{ a: z.string() }"],
)
def test_other_forms_of_a_whole_schema(project, schema):
    [tool] = project.package(None, f"const t = tool({{ description: 'Find it.', inputSchema: {schema} }})").shown()
    assert tool["schema"] == holding("a", a=STRING)


@pytest.mark.parametrize(
    ("suffix", "code"),
    [
        ("rs", 'struct In { a: String }\n#[tool(description = "Find it.")]\nfn t(Json(i): Json<In>) {}'),
        *(
            ("go", f'var t = Tool{{Name: "t", Description: "Find it.", InputSchema: {kind}{{Properties: M{{"a": M{{"type": "string"}}}}, Required: []string{{"a"}}, Strict: true}}}}')
            for kind in ("api.InputParam", "api.FunctionParameters", "OwnSchema")
        ),
        ("go", 'type RunContext struct { B int }\ntype In struct { A string `json:"a"` }\nvar t = NewAgentTool("t", "Find it.", func(c RunContext, in *In) {})'),
    ],
)  # fmt: skip
def test_a_schema_that_its_type_marks(project, suffix, code):
    [tool] = project.package(None, {f"a.{suffix}": code}).shown()
    assert tool["schema"] in (holding("a", a=STRING), {"properties": {"a": STRING}, "required": ["a"]})


def test_a_whole_number_is_written_as_one(project):
    project.package(None, FRAMES["ts"] % ("", "z.number().min(1)"))
    assert '"minimum": 1,' in project.run("show", "--format", "json").out
