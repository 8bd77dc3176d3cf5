"""Print a program whose first instruction branches over a given number of dwords."""

import sys

print("s_cbranch_scc1 end\n" + "s_nop\n" * int(sys.argv[1]) + "end:\ns_endpgm")
