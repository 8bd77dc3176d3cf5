/* Compiles shaders for AMD GPUs. This is the library's whole interface, for C99 and C++; docs/library.md is its manual.
 *
 * Threads: any number of them may call these functions at once, and may share options and results as long as none
 * changes or destroys them. The only global state is glslang's own, which the first GLSL shader sets up.
 *
 * Compatibility: later versions only add functions, enumerators, statistics, and members at the ends of structures.
 * So every structure belongs to the library: read it through the pointer that you get, and never index that pointer.
 *
 * No function exits, aborts, throws, prints or reads the environment. No pointer may be null unless that is said. */
#ifndef ACO_ACO_H
#define ACO_ACO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Queries. Their strings last for ever. ---- */

/** "0.1.0" */
const char* aco_version(void);

/** A key for shader caches. Builds with the same fingerprint make the same code of the same text and options. */
const char* aco_fingerprint(void);

/** `gpu` is a generation ("gfx10.3"), an LLVM name ("gfx1030") or a chip ("navi21"), in any case. */
bool aco_supports_gpu(const char* gpu);

/** Whether one instruction does the NIR operation, such as "fadd", on two 16-bit values. False for unknown names. */
bool aco_has_packed_math(const char* gpu, const char* operation);

size_t aco_statistic_count(void);
/** These are null past the last statistic. */
const char* aco_statistic_name(size_t index);
const char* aco_statistic_description(size_t index);

/* ---- Diagnostics ---- */

typedef enum aco_severity {
  ACO_SEVERITY_NOTE = 0, /**< More about the diagnostic before it, or a listing that a debug option asked for. */
  ACO_SEVERITY_WARNING = 1,
  ACO_SEVERITY_ERROR = 2
} aco_severity;

typedef struct aco_diagnostic {
  aco_severity severity;
  /** The place in the text. Both count from 1; 0 means unknown. */
  uint32_t line;
  uint32_t column;
  const char* message;
} aco_diagnostic;

/** Called on the thread that compiles. The diagnostic lasts until it returns. It must not throw. */
typedef void (*aco_callback)(const aco_diagnostic* diagnostic, void* context);

/* ---- Options ---- */

typedef struct aco_options aco_options;

typedef enum aco_option {
  ACO_OPTION_WAVE_SIZE = 0,         /**< 32 or 64. The default, 0, leaves it to the text, and else to 64. */
  ACO_OPTION_MAX_SGPRS = 1,         /**< Up to 106. The default, 0, leaves it to the text and the hardware. */
  ACO_OPTION_MAX_VGPRS = 2,         /**< Up to 256. Likewise. */
  ACO_OPTION_OPTIMIZE = 3,          /**< The default is 1. With 0, no optional pass runs. */
  ACO_OPTION_VERIFY = 4,            /**< With 1, the result of each pass is verified. The text always is. */
  ACO_OPTION_RECORD_STATISTICS = 5, /**< With 1, the result has these. */
  ACO_OPTION_RECORD_IR = 6,
  ACO_OPTION_RECORD_DISASSEMBLY = 7,
  ACO_OPTION_FOLLOWS_PART = 8, /**< With 1, another part runs first in the same wave, as `.later_part` says. */
  ACO_OPTION_GLSL = 9,         /**< An `aco_glsl`. */
  ACO_OPTION_NGG = 10, /**< The default is 1. With 0, a vertex shader is a legacy VS if the GPU has that stage. */
  ACO_OPTION_COLOR_FORMATS = 11 /**< SPI_SHADER_COL_FORMAT. Until it is set, float colours are exported as halves. */
} aco_option;

/** Whether a text is GLSL, and of which stage. */
typedef enum aco_glsl { ACO_GLSL_NONE = 0, ACO_GLSL_COMPUTE = 1, ACO_GLSL_VERTEX = 2, ACO_GLSL_FRAGMENT = 3 } aco_glsl;

/** Null if memory runs out. */
aco_options* aco_options_create(void);
/** Takes null too. */
void aco_options_destroy(aco_options* options);

/** Overrides the text's `.gfx`. For an unsupported GPU, returns false and changes nothing. */
bool aco_options_set_gpu(aco_options* options, const char* gpu);
/** `option` is an `aco_option`. For an unknown one or a value out of range, returns false and changes nothing. */
bool aco_options_set(aco_options* options, uint32_t option, uint32_t value);
/* These three copy their strings, and return false if memory runs out. */
/** Picks one of a module's entry points. */
bool aco_options_set_entry(aco_options* options, const char* name);
/** Sets a specialisation constant, given by its id in decimal or by its name, to a value such as "true" or "1.5". */
bool aco_options_specialize(aco_options* options, const char* constant, const char* value);
/** Adds a macro for GLSL. Also returns false unless it is "NAME" or "NAME=VALUE", on one line. */
bool aco_options_define(aco_options* options, const char* macro);

/** Takes a list as in ACO_DEBUG, or null for none. Returns false if a name is unknown; the others hold. */
bool aco_options_set_debug(aco_options* options, const char* list);
/** With a null callback, the default, diagnostics are dropped. */
void aco_options_set_callback(aco_options* options, aco_callback callback, void* context);

/* ---- Compiling ---- */

typedef struct aco_result aco_result;

/** Compiles the bytes of a SPIR-V module, or a text that holds one program: GLSL without `#include`, a shader in NIR,
 *  two that the hardware runs merged, the description of a shader part, or ACO IR. It need not end in a zero. Returns
 *  null after giving the callback an error. */
aco_result* aco_compile(const aco_options* options, const char* text, size_t size);
/** Takes null too. All that the result has handed out goes with it. */
void aco_result_destroy(aco_result* result);

/* ---- Results ---- */

typedef struct aco_code {
  /** The instructions, five `s_code_end`, and the constant data. To be uploaded whole, in little-endian order. */
  const uint32_t* words;
  /** Both are in bytes. The second counts only the instructions. */
  size_t size;
  size_t executable_size;
} aco_code;

/** A word of the code that the driver must fill in. */
typedef struct aco_symbol {
  /** An `aco_symbol_id`; in ACO IR, any operand of `p_load_symbol`. */
  uint32_t id;
  /** In bytes. */
  uint32_t offset;
} aco_symbol;

typedef enum aco_symbol_id {
  ACO_SYMBOL_SCRATCH_ADDRESS_LOW = 1,
  ACO_SYMBOL_SCRATCH_ADDRESS_HIGH = 2,
  ACO_SYMBOL_LDS_NGG_SCRATCH_BASE = 3,
  ACO_SYMBOL_LDS_NGG_GS_OUT_VERTEX_BASE = 4,
  /** This word is already filled in. A driver that puts another part between the instructions and the constant data
   *  adds the number of bytes by which that moves the data away. */
  ACO_SYMBOL_CONSTANT_DATA_DISTANCE = 5
} aco_symbol_id;

typedef enum aco_stage {
  ACO_STAGE_LOCAL = 0,
  ACO_STAGE_HULL = 1,
  ACO_STAGE_EXPORT = 2,
  ACO_STAGE_LEGACY_GEOMETRY = 3,
  ACO_STAGE_VERTEX = 4,
  ACO_STAGE_NEXT_GEN_GEOMETRY = 5,
  ACO_STAGE_PIXEL = 6,
  ACO_STAGE_COMPUTE = 7
} aco_stage;

/** What the driver must tell the hardware. */
typedef struct aco_config {
  aco_stage stage;
  uint32_t wave_size;
  /** To allocate, in whole granules. They cover the arguments, and vcc and the other extra SGPRs. */
  uint32_t sgprs;
  uint32_t vgprs;
  uint32_t shared_vgprs;
  /** For each workgroup. */
  uint32_t lds_bytes;
  /** In whole granules, with the slots of spilled VGPRs. */
  uint32_t scratch_bytes_per_wave;
  /** Bits 7:0 of the MODE register: rounding and denormals. */
  uint32_t float_mode;
  /** SPI_PS_INPUT_ENA, and the number of interpolated inputs. 0 for other stages. */
  uint32_t pixel_input_enables;
  uint32_t pixel_inputs;
  /** 1 if a workgroup may span two compute units. */
  uint32_t wgp_mode;
} aco_config;

const aco_code* aco_result_code(const aco_result* result);
const aco_config* aco_result_config(const aco_result* result);

size_t aco_result_symbol_count(const aco_result* result);
/** In the order of their offsets. Null past the last symbol. */
const aco_symbol* aco_result_symbol(const aco_result* result, size_t index);

/* These are null unless the options asked for them. */

/** One value for each of `aco_statistic_count`. */
const uint64_t* aco_result_statistics(const aco_result* result);
/** The final ACO IR, which compiles to the same code. */
const char* aco_result_ir(const aco_result* result);
/** In LLVM's syntax. */
const char* aco_result_disassembly(const aco_result* result);

#ifdef __cplusplus
}
#endif

#endif
