"""Prints a chain of 800 additions with one subtraction in the middle."""

print(".gfx gfx10.3")
print("v1: %x, v1: %a0 = p_unit_test")
for i in range(801):
    print(f"v1: %a{i + 1} = {'v_sub_u32' if i == 400 else 'v_add_u32'} %a{i}, %x")
print("p_unit_test %a801")
