"""The kernel that is built around each form."""
import itertools
import math
import re
from dataclasses import dataclass

from .domains import input_rows
from .formats import TYPES


@dataclass
class Form:
    """One kernel.

    `inputs` lists domains, which are loaded into %a, %b, %c and %e; "NAME*4" gives
    %a0 to %a3.  `output` is the type of %d (or of %d0, %d1, ...), stored after the body.
    The body may use %t (the lane), %in and %out (that lane's records) and the
    registers in SCRATCH.  SELF stands for the kernel's name.
    """
    text: str
    inputs: str
    output: str
    body: str
    rule: str = "exact"
    threads: object = 256   # a count, or "XxYxZ"
    blocks: object = 1
    shared: int = 0         # bytes of dynamic shared memory
    prelude: str = ""       # module-level declarations
    stores: bool = True     # False: the body writes the output itself
    matrices: bool = False  # True: each input is one array, and the body does all I/O
    parameters: str = ""    # after input and output
    directives: str = ""    # between the parameters and the body

    @property
    def lanes(self):
        return math.prod(int(n) for n in f"{self.threads}x{self.blocks}".split("x"))


SCRATCH = {"p": "pred", "rs": "b16", "r": "b32", "rd": "b64", "f": "f32", "fd": "f64"}
HEADER = "// Written by tests/isa/generator.\n.version 8.7\n.target {}\n.address_size 64\n"
LINEAR_LANE = """
    mov.u32 %t, %ctaid.z; mov.u32 %r0, %nctaid.y; mov.u32 %r1, %ctaid.y;
    mad.lo.u32 %t, %t, %r0, %r1;
    """ + " ".join(f"mov.u32 %r0, %n{r}; mov.u32 %r1, %{r}; mad.lo.u32 %t, %t, %r0, %r1;"
                   for r in ("ctaid.x", "tid.z", "tid.y", "tid.x"))


def fields(spec, letters):
    """Lay out a record.  Returns [(register, domain, type, offset)] and its size."""
    result, offset, alignment = [], 0, 1
    for letter, item in zip(letters, spec.split()):
        name, _, count = item.partition("*")
        type_name = name.split(".")[0]
        size = TYPES[type_name][0]
        alignment = max(alignment, size)
        for suffix in range(int(count)) if count else [""]:
            offset += -offset % size
            result.append((f"%{letter}{suffix}", name, type_name, offset))
            offset += size
    return result, offset + -offset % alignment


def input_bytes(seed, form):
    layout, stride = fields(form.inputs, "abce")
    rows = input_rows(seed, [name for _, name, _, _ in layout], form.lanes)
    data = bytearray(stride * form.lanes)
    for lane, row in enumerate(rows):
        for value, (_, _, type_name, offset) in zip(row, layout):
            size = TYPES[type_name][0]
            at = offset * form.lanes + lane * size if form.matrices else lane * stride + offset
            data[at:at + size] = (value % (1 << 8 * size)).to_bytes(size, "little")
    return bytes(data)


def tidy(code):
    """One statement to a line, indented."""
    lines = [line.strip() for line in re.sub(r";[ \t]*", ";\n", code).splitlines()]
    flush_left = re.compile(r"\w+:$|[{}]$|\.(visible|func|const|global|extern)")
    return "".join(("" if flush_left.match(line) else "\t") + line + "\n" for line in lines if line)


def kernel_text(name, form):
    inputs, in_stride = fields(form.inputs, "abce")
    outputs, out_stride = fields(form.output, "d")
    code = ["ld.param.u64 %in, [input]; cvta.to.global.u64 %in, %in;",
            "ld.param.u64 %out, [output]; cvta.to.global.u64 %out, %out;",
            "mov.u32 %t, %tid.x;" if form.lanes == form.threads else LINEAR_LANE]
    if form.matrices:
        inputs = outputs = []
    else:
        code.append(f"mad.wide.u32 %in, %t, {in_stride}, %in;"
                    f"mad.wide.u32 %out, %t, {out_stride}, %out;")
    for register, _, type_name, offset in inputs:
        if type_name == "pred":
            code.append(f"ld.global.u8 %rs0, [%in+{offset}]; setp.ne.u16 {register}, %rs0, 0;")
        else:
            code.append(f"ld.global.{TYPES[type_name][1]} {register}, [%in+{offset}];")
    code.append(form.body)
    for register, _, type_name, offset in outputs if form.stores else []:
        if type_name == "pred":
            code.append(f"selp.u16 %rs0, 1, 0, {register}; st.global.u8 [%out+{offset}], %rs0;")
        else:
            code.append(f"st.global.{TYPES[type_name][1]} [%out+{offset}], {register};")
    body = "\n".join(code)
    registers = {"b64": ["%in", "%out"], "b32": ["%t"]}
    for register, _, type_name, _ in inputs + outputs:
        registers.setdefault(TYPES[type_name][1], []).append(register)
    declarations = "".join(f".reg .{kind} {', '.join(names)};" for kind, names in registers.items())
    for prefix, kind in SCRATCH.items():
        used = [int(n) for n in re.findall(rf"%{prefix}(\d+)", body)]
        declarations += f".reg .{kind} %{prefix}<{max(used) + 1}>;" if used else ""
    entry = (f".visible .entry SELF(.param .u64 input, .param .u64 output{form.parameters})\n"
             f"{form.directives}\n{{\n{declarations}\n{body}\nret;\n}}")
    return f"\n// {form.text}\n" + tidy(f"{form.prelude}\n{entry}").replace("SELF", name)


def op(mnemonic, output, inputs, rule="exact", threads=256, operands=None, note=""):
    """A form made of one instruction.  `operands` defaults to %d and the inputs in order."""
    text = mnemonic + (" " + operands.replace("%", "") if operands else "") + (f" ({note})"
                                                                               if note else "")
    operands = operands or ", ".join(["%d", "%a", "%b", "%c", "%e"][:len(inputs.split()) + 1])
    return Form(text, inputs, output, f"{mnemonic} {operands};", rule, threads)


def spell(pattern):
    """Expand alternatives: "a{.x,}.{y,z}" gives a.x.y, a.x.z, a.y and a.z."""
    parts = [p.split(",") if i % 2 else [p] for i, p in enumerate(re.split(r"[{}]", pattern))]
    return ["".join(p) for p in itertools.product(*parts)]


def table(rows, threads=256):
    """Forms from rows of (pattern, output, inputs[, rule]).  T is the mnemonic's last type."""
    for pattern, output, inputs, *rule in rows:
        for mnemonic in spell(pattern):
            t = mnemonic.split(".")[-1]
            yield op(mnemonic, output.replace("T", t), inputs.replace("T", t), *rule,
                     threads=threads)


def vector(prefix, count, first=0):
    return "{" + ", ".join(f"%{prefix}{first + i}" for i in range(count)) + "}"


FAMILIES = {}


def family(function):
    FAMILIES[function.__name__] = function
    return function


INTEGERS = "{u16,s16,u32,s32,u64,s64}"
ROUNDINGS = "{.rn,.rz,.rm,.rp}"
SPIN_LIMIT = 100000  # every wait loop gives up after this many tries
