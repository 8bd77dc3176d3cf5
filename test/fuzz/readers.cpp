// libFuzzer's entry to aco-run, from reading a file to printing the result. utils/fuzz-readers drives it.
//
// `--reader=NAME` says what kind of file an input is. The input's last byte is no part of the file: it picks the GPU
// and the flags. With `--extract=STEM`, each input is only written out as that file, and its command is printed.
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include <unistd.h>

#include "test/fuzz/mutations.h"
#include "tools/aco-run/configure.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

namespace aco {
namespace {

struct Reader {
  std::string_view name;
  std::string_view extension;
  std::string (*mutate)(std::string_view input, unsigned seed);
};

constexpr Reader readers[] = {
    {"ir", ".aco", mutate_text},      {"nir", ".nir", mutate_text},    {"log", ".log", mutate_text},
    {"binary", ".bin", mutate_words}, {"spirv", ".spv", mutate_spirv},
};

constexpr std::string_view gpus[] = {"gfx6",  "gfx7",    "gfx8",  "gfx9",   "gfx10", "gfx10.3",
                                     "gfx11", "gfx11.5", "gfx12", "renoir", ""};

/// Most inputs get no `--verify-each`, which would stop a program that a pass has broken before it can crash another.
constexpr std::string_view variations[][2] = {
    {"--emit=asm"},
    {"--emit=stats"},
    {"--emit=elf", "--wave=32"},
    {"--emit=ir", "--verify-each"},
    {"--emit=asm", "-O0"},
    {"--max-vgprs=12", "--max-sgprs=24"},
    {"--emit=asm", "--start-after=isel"},
    {"--emit=asm", "--start-after=ra"},
    {"--emit=ir", "--start-before=emit"},
    {"--emit=html"},
};

class Harness {
public:
  explicit Harness(std::span<char* const> arguments) {
    for (const std::string_view argument : arguments) {
      const std::string_view value = argument.substr(argument.find('=') + 1);
      if (argument.starts_with("--reader=")) reader_ = std::ranges::find(readers, value, &Reader::name);
      if (argument.starts_with("--extract=")) path_ = value;
    }
    if (reader_ == std::end(readers)) {
      std::cerr << "give --reader=ir, nir, log, binary or spirv\n";
      std::exit(EXIT_FAILURE);
    }
    extracts_ = !path_.empty();
    if (!extracts_) path_ = std::filesystem::temp_directory_path() / fmt::format("aco-fuzz-{}", getpid());
    path_ += reader_->extension;
  }
  ~Harness() {
    if (!extracts_) std::filesystem::remove(path_);
  }

  const Reader& reader() const { return *reader_; }

  void run(std::string_view file, uint8_t choice) {
    std::ofstream(path_, std::ios::binary) << file;
    if (extracts_) {
      for (const std::string& word : command_for(choice))
        std::cout << word << ' ';
      std::cout << std::endl;  // NOLINT(performance-avoid-endl): libFuzzer may leave without flushing.
      return;
    }
    Console console("aco-run");
    if (!batches_[choice]) batches_[choice] = configure(command_for(choice), console);
    if (batches_[choice]) run_batch(*batches_[choice], console);
  }

private:
  std::vector<std::string> command_for(uint8_t choice) const {
    std::vector<std::string> words = {"aco-run", "--reproducers=none", "-j1", path_};
    if (const std::string_view gpu = gpus[choice % std::size(gpus)]; !gpu.empty())
      words.push_back(fmt::format("--gfx={}", gpu));
    for (const std::string_view flag : variations[choice / std::size(gpus) % std::size(variations)])
      if (!flag.empty()) words.emplace_back(flag);
    return words;
  }

  static std::optional<Batch> configure(const std::vector<std::string>& words, Console& console) {
    std::vector<const char*> argv(words.size());
    std::ranges::transform(words, argv.begin(), [](const std::string& word) { return word.c_str(); });
    const Tool tool{.name = "aco-run"};
    const std::optional<CommandLine> line =
        parse_command_line(tool, static_cast<int>(argv.size()), argv.data(), console);
    return line ? configure_batch(tool, *line, console) : std::nullopt;
  }

  const Reader* reader_ = std::end(readers);
  std::string path_;
  bool extracts_ = false;
  std::array<std::optional<Batch>, UINT8_MAX + 1> batches_;
};

std::optional<Harness> harness;

}  // namespace
}  // namespace aco

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's interface.

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  aco::harness.emplace(std::span(*argv, *argc));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size) aco::harness->run({reinterpret_cast<const char*>(data), size - 1}, data[size - 1]);
  return 0;
}

/// Changes to single bytes seldom get past the verifier, so most changes are to whole tokens, lines or words.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  if (size < 2 || seed % 4 == 0) return LLVMFuzzerMutate(data, size, capacity);
  if (seed % 16 == 1) {
    data[size - 1] = static_cast<uint8_t>(seed >> 8);
    return size;
  }
  std::string input = aco::harness->reader().mutate({reinterpret_cast<const char*>(data), size - 1}, seed);
  input += static_cast<char>(data[size - 1]);
  if (input.size() > capacity) return LLVMFuzzerMutate(data, size, capacity);
  std::ranges::copy(input, data);
  return input.size();
}

// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
