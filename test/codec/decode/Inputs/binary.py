"""Write a file of the hexadecimal words that follow its name. `end` stands for the five s_code_end words."""

import struct
import sys
from pathlib import Path

words = " ".join(sys.argv[2:]).replace("end", "bf9f0000 " * 5).split()
Path(sys.argv[1]).write_bytes(b"".join(struct.pack("<I", int(word, 16)) for word in words))
