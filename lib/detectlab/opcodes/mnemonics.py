"""From machine code to mnemonics, by a linear sweep."""

import warnings
from pathlib import Path
from typing import NamedTuple

from detectlab.errors import DetectlabError
from detectlab.opcodes.pe import ProgramError, read_code
from detectlab.paths import PathLike

try:
    import iced_x86
except ImportError as error:
    raise DetectlabError(
        "reading programs needs iced-x86, which has no ready-made build for this processor; "
        "install Rust, then run `pip install iced-x86`"
    ) from error

_NAMES = {code: name.lower() for name, code in vars(iced_x86.Mnemonic).items() if name.isupper()}
PACKED = "is probably packed, so its mnemonics say little about the program"


class Disassembly(NamedTuple):
    opcodes: list[str]
    bits: int
    decoded: float  # the share of the code's bytes that belong to an instruction
    likely_packed: bool


def read_opcodes(path: PathLike) -> list[str]:
    """The lower-case mnemonics of one x86 or x64 PE file, in the order of its code."""
    found = disassemble(Path(path))
    if found.likely_packed:
        warnings.warn(f"{path}: {PACKED}", stacklevel=2)
    return found.opcodes


def disassemble(path: Path) -> Disassembly:
    code = read_code(path)
    opcodes: list[str] = []
    skipped = sum(_decode(section, code.bits, opcodes) for section in code.sections)
    if not opcodes:
        raise ProgramError(path, "no code", "has no valid instruction in its code")
    decoded = 1 - skipped / sum(map(len, code.sections))
    return Disassembly(opcodes, code.bits, decoded, code.likely_packed)


def _decode(section: bytes, bits: int, opcodes: list[str]) -> int:
    """Adds to ``opcodes``, and returns how many bytes began no instruction."""
    decoder, skipped = iced_x86.Decoder(bits, section), 0
    for instruction in decoder:
        if mnemonic := instruction.mnemonic:
            opcodes.append(_NAMES[mnemonic])
        else:  # data among the code; the very next byte may be an instruction again
            decoder.position -= instruction.len - 1
            skipped += 1
    return skipped
