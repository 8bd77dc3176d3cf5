# Prints each case's distinct transcripts once, under the GPUs that gave them: "on gfx6 gfx7:", or "on all:".
function end_result() {
  if (gpu == "") return
  if (!(text in gpus)) order[count++] = text
  gpus[text] = gpus[text] " " gpu
  text = ""
}
function end_case(i) {
  for (i = 0; i < count; i++) printf "on%s:\n%s", count == 1 ? " all" : gpus[order[i]], order[i]
  split("", gpus)
  count = 0
}
/^; -----/ { next }
/^; gfx=/ {
  end_result()
  if ($3 != shader) end_case()
  shader = $3
  gpu = substr($2, 5)
  next
}
{ text = text $0 "\n" }
END { end_result(); end_case() }
