#include "driver/batch/portion.h"

#include <utility>

namespace aco {
namespace {

constexpr size_t portion_bytes = 2 << 20;

}  // namespace

Portion::Portion(std::vector<Source> read, const Batch& batch, Console& console)
    : sources(std::move(read)),
      inventory(sources, batch.splits_files, batch.options.source, batch.threads),
      reporter(inventory.parts, batch.checks_expectations, console) {}

PortionReader::PortionReader(const Batch& batch, Console& console)
    : batch_(batch),
      console_(console),
      sources_(batch.files, batch.splits_files || batch.joins ? SourceReader::everything : portion_bytes, console) {}

std::unique_ptr<Portion> PortionReader::next() {
  while (!sources_.at_end()) {
    auto portion = std::make_unique<Portion>(sources_.next(), batch_, console_);
    std::vector<Shader>& shaders = portion->inventory.shaders;
    rejected_ += std::erase_if(shaders, [&](const Shader& shader) { return !batch_.filter.accepts(shader); });
    has_accepted_ |= !shaders.empty();
    if (!shaders.empty()) return portion;
    portion->reporter.finish();
  }
  if (const size_t count = std::exchange(rejected_, 0); count && !has_accepted_)
    console_.fail(ExitStatus::BadInput, "--shader matches no shader; the input has {}, which --list-shaders shows",
                  count);
  return nullptr;
}

}  // namespace aco
