"""Writes the conformance set: FAMILY.ptx, inputs.bin and cases.tsv.

The seed changes the random inputs only; the PTX is the same for every seed.
The runner records the expected outputs on a real GPU.  For the sm_90a set, the reference model
writes FAMILY.expected too, which must equal the recording.
"""
import argparse
import itertools
import re
from pathlib import Path

from . import hopper
from .formats import TYPES
from .template import FAMILIES, HEADER, fields, input_bytes, kernel_text

COLUMNS = ("family kernel form blocks threads shared input_file input_offset input_length "
           "operand_bytes output_offset output_length output_type rule").split()
SETS = {"sm_90": FAMILIES, "sm_90a": hopper.FAMILIES}


def kernel_name(text, taken):
    stem = re.sub(r"[^A-Za-z0-9]+", "_", text.split(" (")[0]).strip("_")[:60].rstrip("_")
    name = next(n for n in (f"k_{stem}" + (f"_{i}" if i > 1 else "") for i in itertools.count(1))
                if n not in taken)
    taken.add(name)
    return name


def write_set(seed, directory, target="sm_90"):
    modelled = target == "sm_90a"
    directory.mkdir(parents=True, exist_ok=True)
    inputs, blocks, rows = bytearray(), {}, [COLUMNS + ["setup"] * modelled]
    for name, forms in SETS[target].items():
        module, taken, output_offset, expected = [HEADER.format(target)], set(), 0, []
        for form in forms():
            kernel = kernel_name(form.text, taken)
            module.append(kernel_text(kernel, form))
            arrays = modelled and form.arrays
            key = arrays or (tuple(form.inputs.split()), form.lanes, form.matrices)
            if key not in blocks:
                data = hopper.array_bytes(seed, arrays) if arrays else input_bytes(seed, form)
                blocks[key] = (len(inputs), len(data))
                inputs += data
            operands = ",".join(str(TYPES[t][0]) for _, _, t, _ in fields(form.inputs, "abce")[0])
            results, stride = fields(form.output, "d")
            rows.append([name, kernel, form.text, form.blocks, form.threads, form.shared,
                         "inputs.bin", *blocks[key],
                         "-" if form.matrices or arrays else operands, output_offset,
                         stride * form.lanes, TYPES[results[0][2]][2], form.rule])
            if modelled:
                start, length = blocks[key]
                rows[-1].append(form.setup or "-")
                expected.append(form.model(bytes(inputs[start:start + length])))
                assert len(expected[-1]) == stride * form.lanes, form.text
            output_offset += stride * form.lanes
        (directory / f"{name}.ptx").write_text("".join(module))
        if modelled:
            (directory / f"{name}.expected").write_bytes(b"".join(expected))
    (directory / "inputs.bin").write_bytes(inputs)
    (directory / "cases.tsv").write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    print(f"{len(rows) - 1} forms in {len(SETS[target])} families")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, required=True, help="seed of the random inputs")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="directory to write")
    parser.add_argument("--target", choices=SETS, default="sm_90", help="which of the two sets")
    arguments = parser.parse_args()
    write_set(arguments.seed, arguments.out, arguments.target)


if __name__ == "__main__":
    main()
