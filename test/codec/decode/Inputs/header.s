; A kernel for Mesa: it follows its header, and has the absolute address of its table.
.text
.amdgpu_hsa_kernel kernel
kernel:
.amd_kernel_code_t
  workgroup_group_segment_byte_size = 1024
.end_amd_kernel_code_t
  s_mov_b32 s0, table@abs32@lo+4
  s_mov_b32 s1, table@abs32@hi+4
  s_endpgm
.size kernel, .-kernel

.rodata
table:
  .long 7, 8
