; Two kernels for HSA, a function, and a table that the second kernel reads.
.text
.p2align 8
.type first,@function
first:
  v_cmp_eq_u32 vcc_lo, 0, v0
  s_endpgm
.size first, .-first
.type helper,@function
helper:
  s_setpc_b64 s[30:31]
.size helper, .-helper
.p2align 8
.type second,@function
second:
  s_getpc_b64 s[0:1]
  s_add_u32 s0, s0, table@rel32@lo+8
  s_addc_u32 s1, s1, table@rel32@hi+16
  s_endpgm
.size second, .-second

.rodata
.amdhsa_kernel first
  .amdhsa_next_free_vgpr 1
  .amdhsa_next_free_sgpr 2
  .amdhsa_wavefront_size32 1
  .amdhsa_group_segment_fixed_size 512
  .amdhsa_private_segment_fixed_size 16
  .amdhsa_float_denorm_mode_32 3
.end_amdhsa_kernel
.amdhsa_kernel second
  .amdhsa_next_free_vgpr 1
  .amdhsa_next_free_sgpr 2
.end_amdhsa_kernel
table:
  .long 7, 8
