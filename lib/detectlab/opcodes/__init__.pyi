from .folders import read_programs
from .mnemonics import read_opcodes
from .vectorizer import OpcodeVectorizer

__all__ = ["OpcodeVectorizer", "read_opcodes", "read_programs"]
