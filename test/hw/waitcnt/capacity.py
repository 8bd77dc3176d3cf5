"""A count never exceeds what its field holds, and never equals the value that means "do not wait"."""

# RUN: %python %s > %t.aco
# DEFINE: %{check} = FileCheck %s --implicit-check-not=s_wait
# RUN: aco-run --gfx=gfx8 --run-pass=waitcnt %t.aco | %{check} --check-prefixes=GFX8,EXP
# RUN: aco-run --gfx=gfx9 --run-pass=waitcnt %t.aco | %{check} --check-prefixes=GFX9,EXP
# RUN: aco-run --gfx=gfx10 --run-pass=waitcnt %t.aco | %{check} --check-prefixes=GFX10,EXP
# RUN: aco-run --gfx=gfx11 --run-pass=waitcnt %t.aco | %{check} --check-prefixes=GFX10,EXP
# RUN: aco-run --gfx=gfx12 --run-pass=waitcnt %t.aco | %{check} --check-prefixes=GFX12

FOLLOWERS = 70


def bury(first: str, follower: str, user: str) -> None:
    print(first, *[follower.format(10 + i) for i in range(FOLLOWERS)], user, sep="\n")


# GFX8: s_waitcnt vmcnt(14){{$}}
# GFX9: s_waitcnt vmcnt(62){{$}}
# GFX10: s_waitcnt vmcnt(62){{$}}
# GFX12: s_wait_loadcnt imm:62{{$}}
LOAD = "v[{}] = buffer_load_dword s[0-3], v[9], 0 offen"
bury(LOAD.format(0), LOAD, "p_unit_test v[0]")

# GFX8: s_waitcnt lgkmcnt(14){{$}}
# GFX9: s_waitcnt lgkmcnt(14){{$}}
# GFX10: s_waitcnt lgkmcnt(62){{$}}
# GFX12: s_wait_dscnt imm:62{{$}}
bury("v[1] = ds_read_b32 v[9], m0", "ds_write_b32 v[9], v[8], m0", "p_unit_test v[1]")

# EXP: s_waitcnt expcnt(6){{$}}
# GFX12: s_wait_expcnt imm:6{{$}}
bury("exp v[2], v[2], v[2], v[2] mrt0", "exp v[3], v[3], v[3], v[3] mrt1", "v[2] = v_mov_b32 0")
