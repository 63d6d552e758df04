"""Real, harmless programs (pip's launchers), and small files of our own making."""

import difflib
import pickle
import random
import re
import shutil
import struct
import subprocess
from pathlib import Path

import pip
import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("iced_x86")

from detectlab import InputError
from detectlab.opcodes import pe, read_opcodes, read_programs

LAUNCHERS = Path(pip.__file__).parent / "_vendor" / "distlib"
CODE, DATA = 0x60000020, 0x40000040
X86, X64, ARM64 = 0x14C, 0x8664, 0xAA64


def program(*sections, machine=X86, dotnet=False):
    """A PE file with these (name, flags, content) sections."""
    wide = machine != X86
    optional = bytearray(240 if wide else 224)
    struct.pack_into("<H", optional, 0, 0x20B if wide else 0x10B)
    struct.pack_into("<II", optional, 32, 0x1000, 0x200)
    directories = len(optional) - 16 * 8
    struct.pack_into("<I", optional, directories - 4, 16)
    struct.pack_into("<II", optional, directories + 14 * 8, 0x2000 * dotnet, 72 * dotnet)
    head = b"MZ".ljust(60, b"\0") + struct.pack("<I4s", 64, b"PE")
    head += struct.pack("<HH12xHH", machine, len(sections), len(optional), 2) + optional
    body = b""
    for number, (name, flags, content) in enumerate(sections, 1):
        stored = content + bytes(-len(content) % 0x200)
        place = (len(content), number << 16, len(stored), 0x400 + len(body))
        head += struct.pack("<8sIIII12xI", name, *place, flags)
        body += stored
    return head.ljust(0x400, b"\0") + body


SIMPLE = program((b".text", CODE, b"\x55\x90\xc3"))


@pytest.fixture
def read(tmp_path):
    def written(content):
        (tmp_path / "a.exe").write_bytes(content)
        return read_opcodes(tmp_path / "a.exe")

    return written


def by_objdump(path):
    command = ["objdump", "-d", "-z", "-M", "intel", "--no-show-raw-insn", path]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    prefixes = r"(?:(?:rep\w*|lock|rex[.\w]*|bnd|data16|[c-gs]s) +)*"
    found = re.findall(
        rf"^ *\w+:\t{prefixes}([a-z]\w*)", listing.replace("xchg   ax,ax", "nop"), re.M
    )
    return [{"movabs": "mov", "fwait": "wait"}.get(name, name) for name in found]


@pytest.mark.skipif(not shutil.which("objdump"), reason="needs binutils")
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["t32.exe", "t64.exe"])
def test_real_programs_agree_with_objdump(name):
    """The two spell a few string instructions differently, and differ over data among the code."""
    ours, theirs = read_opcodes(LAUNCHERS / name), by_objdump(LAUNCHERS / name)
    assert len(ours) == pytest.approx(len(theirs), rel=0.002)
    assert difflib.SequenceMatcher(None, ours, theirs).quick_ratio() > 0.99
    without_sizes = [re.sub(r"^(movs|stos|scas|cmps)[bwdq]$", r"\1", name) for name in ours]
    assert without_sizes[:2000] == theirs[:2000]


def test_the_mode_comes_from_the_header(read):
    section = (b".text", CODE, b"\x48\x89\xe5\xc3")
    assert read(program(section)) == ["dec", "mov", "ret"]
    assert read(program(section, machine=X64)) == ["mov", "ret"]


def test_sections_are_chosen_by_flag_and_their_padding_is_left_out(read):
    sections = (b".text", DATA, b"\xcc"), (b"CODE", CODE, b"\x55"), (b"more", CODE, b"\xc3")
    assert read(program(*sections)) == ["push", "ret"]


def test_decoding_carries_on_at_the_byte_after_a_bad_one(tmp_path, read):
    assert read(program((b".text", CODE, b"\x55\x06\x90\xc3"), machine=X64)) == [
        "push",
        "nop",
        "ret",
    ]
    assert read_programs(tmp_path)["decoded"].item() == 0.75


def test_likely_packing_is_flagged(read):
    with pytest.warns(UserWarning, match="probably packed"):
        assert read(program((b"UPX1", CODE, random.Random(0).randbytes(8000))))


REFUSED = {
    "other processor": (program((b".text", CODE, b"\xc3"), machine=ARM64), "ARM64"),
    ".NET": (program((b".text", CODE, b"\xc3"), dotnet=True), r"\.NET"),
    "no code": (program((b".rsrc", DATA, b"\xc3")), "no executable section"),
    "corrupt": (SIMPLE[:0x401], "cut short"),
    "not PE": (b"\x7fELF", "not a Windows PE file"),
}


@pytest.mark.parametrize("status", REFUSED)
def test_what_cannot_be_read_is_refused_by_name(read, status):
    content, cause = REFUSED[status]
    with pytest.raises(InputError, match=rf"a\.exe: .*{cause}") as refusal:
        read(content)
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)  # for workers


def test_a_real_arm_program_is_refused():
    with pytest.raises(InputError, match="ARM64"):
        read_opcodes(LAUNCHERS / "t64-arm.exe")


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge.exe").open("wb") as file:
        file.truncate(pe.LARGEST_FILE + 1)
    with pytest.raises(InputError, match="limit of 256 MB"):
        read_opcodes(tmp_path / "huge.exe")


@pytest.mark.parametrize("workers", [1, 2])
def test_every_file_of_a_folder_gets_a_status(tmp_path, workers):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "ok").write_bytes(SIMPLE)
    (tmp_path / "unreadable").symlink_to("nowhere")
    for status, (content, _) in REFUSED.items():
        (tmp_path / status).write_bytes(content)
    rows = read_programs(tmp_path, workers).set_index("file")
    assert rows["status"].to_dict() == {s: s for s in [*REFUSED, "unreadable"]} | {"inner/ok": "ok"}
    assert rows["opcodes"].dropna().to_dict() == {"inner/ok": ["push", "nop", "ret"]}


@given(damage=st.dictionaries(st.integers(2, 0x160), st.integers(0, 255), min_size=1, max_size=12))
def test_damaged_headers_give_mnemonics_or_a_cause(tmp_path_factory, damage):
    folder = tmp_path_factory.mktemp("damaged")
    (folder / "a").write_bytes(bytes(damage.get(place, byte) for place, byte in enumerate(SIMPLE)))
    row = read_programs(folder).iloc[0]
    assert (row["status"] == "ok") == bool(row["opcodes"]) != bool(row["cause"])
