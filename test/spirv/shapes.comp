// The common exits become plain ifs and loops. Only those that nesting cannot express get a flag.
// RUN: aco-run --gfx=gfx9 --stop-before=nir-inline %s | grep -E 'function|if |else|loop|break|continue|%(returned|left) = |^ *}' \
// RUN:   | sed -E 's,//.*,,; s/ %[a-z_0-9]+ *\{/ {/; s/.*(returned|left) = .*/\1/; s/ \(.*\)//' | xargs | sed 's/function/\n&/g' \
// RUN:   | FileCheck %s
layout(binding = 0) buffer Data { int data[]; };

// CHECK: function early { if { } else { if { } else { } } }
int early(int x) {
  if (x < 0) return 1;
  else if (x > 9) return 2;
  return data[x];
}

// CHECK-NEXT: function skips { loop { if { } else { break } if { } else { } } }
void skips(int n) {
  for (int i = 0; i < n; ++i) {
    if (data[i] == 0) continue;
    data[i] = n;
  }
}

// CHECK-NEXT: function chooses { if { } else { if { } else { } } }
void chooses(int x) {
  switch (x) {
  case 0: data[0] = 1; break;
  default: data[1] = 1; break;
  case 1:
  case 2: data[2] = 1; break;
  }
}

// CHECK-NEXT: function falls { if { if { } else { } } else { } }
void falls(int x) {
  switch (x) {
  case 0: data[0] = 1;
  case 1: data[1] = 1;
  }
}

// CHECK-NEXT: function finds { returned loop { if { } else { break } if { break } else { } } if { } else { } }
int finds(int x) {
  for (int i = 0; i < 9; ++i)
    if (data[i] == x) return i;
  return -1;
}

void main() {
  int x = early(data[0]);
  skips(x);
  chooses(x);
  falls(x);
  data[0] = finds(x);
}
