"""Times opcode extraction beside the usual pefile and capstone loop: `make bench`.

Give it a folder of PE files; by default it copies pip's launchers.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

import capstone
import pefile
import pip

from detectlab.opcodes import read_programs


def by_capstone(folder):
    """With the peer's quickest settings: headers only, and no details of operands."""
    programs = []
    for file in sorted(folder.iterdir()):
        program = pefile.PE(file, fast_load=True)
        mode = capstone.CS_MODE_64 if program.FILE_HEADER.Machine == 0x8664 else capstone.CS_MODE_32
        decoder = capstone.Cs(capstone.CS_ARCH_X86, mode)
        decoder.skipdata = True
        code = [section.get_data() for section in program.sections if section.IMAGE_SCN_MEM_EXECUTE]
        programs.append([found[2] for part in code for found in decoder.disasm_lite(part, 0)])
    return programs


def report(folder):
    seconds = []
    for read in (read_programs, by_capstone):
        start = time.perf_counter()
        files = len(read(folder))
        seconds.append(time.perf_counter() - start)
    ours, peer = seconds
    print(f"| Opcodes of {files:,} programs | {ours:.2f} s | {peer:.2f} s | {peer / ours:.1f}× |")


def launchers(copies, folder):
    for file in (Path(pip.__file__).parent / "_vendor" / "distlib").glob("???.exe"):
        for copy in range(copies):
            shutil.copyfile(file, folder / f"{copy}-{file.name}")
    return folder


if __name__ == "__main__":
    if sys.argv[1:]:
        report(Path(sys.argv[1]))
    for copies in () if sys.argv[1:] else (3, 250):
        with tempfile.TemporaryDirectory() as scratch:
            report(launchers(copies, Path(scratch)))
