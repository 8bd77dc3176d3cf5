/* Compiles the text on standard input for a GPU, and prints what a driver would need of the result.
 *
 *     compile-shader navi21 < examples/scale.nir */
#include <aco/aco.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void show_diagnostic(const aco_diagnostic* diagnostic, void* stream) {
  if (diagnostic->line) fprintf(stream, "line %" PRIu32 ": ", diagnostic->line);
  fprintf(stream, "%s%s\n", diagnostic->severity == ACO_SEVERITY_ERROR ? "error: " : "", diagnostic->message);
}

static void show_result(const aco_result* result) {
  const aco_code* code = aco_result_code(result);
  const aco_config* config = aco_result_config(result);
  printf("%s\n", aco_result_disassembly(result));
  printf("%zu bytes, of which %zu are instructions\n", code->size, code->executable_size);
  printf("wave%" PRIu32 ", %" PRIu32 " SGPRs, %" PRIu32 " VGPRs, %" PRIu32 " bytes of LDS\n", config->wave_size,
         config->sgprs, config->vgprs, config->lds_bytes);
  for (size_t i = 0; i < aco_result_symbol_count(result); ++i) {
    const aco_symbol* symbol = aco_result_symbol(result, i);
    printf("symbol %" PRIu32 " goes at byte %" PRIu32 "\n", symbol->id, symbol->offset);
  }
  for (size_t i = 0; i < aco_statistic_count(); ++i)
    printf("%-20s%10" PRIu64 "  %s\n", aco_statistic_name(i), aco_result_statistics(result)[i],
           aco_statistic_description(i));
  printf("made by aco %s, fingerprint %s\n", aco_version(), aco_fingerprint());
}

/* Null if memory runs out. */
static char* read_all(FILE* stream, size_t* size) {
  char* text = NULL;
  *size = 0;
  for (size_t room = 4096;; room *= 2) {
    char* larger = realloc(text, room);
    if (!larger) break;
    text = larger;
    *size += fread(text + *size, 1, room - *size, stream);
    if (*size < room) return text;
  }
  free(text);
  return NULL;
}

int main(int argc, char** argv) {
  if (argc != 2 || !aco_supports_gpu(argv[1])) {
    fprintf(stderr, "usage: compile-shader GPU < SHADER, where GPU is a name such as gfx10.3 or navi21\n");
    return 2;
  }
  size_t size = 0;
  char* text = read_all(stdin, &size);
  aco_options* options = aco_options_create();
  aco_result* result = NULL;
  if (text && options) {
    aco_options_set_gpu(options, argv[1]);
    aco_options_set(options, ACO_OPTION_RECORD_STATISTICS, 1);
    aco_options_set(options, ACO_OPTION_RECORD_DISASSEMBLY, 1);
    aco_options_set_debug(options, getenv("ACO_DEBUG"));
    aco_options_set_callback(options, show_diagnostic, stderr);
    result = aco_compile(options, text, size);
  }
  if (result) show_result(result);

  const int status = result ? 0 : 1;
  aco_result_destroy(result);
  aco_options_destroy(options);
  free(text);
  return status;
}
