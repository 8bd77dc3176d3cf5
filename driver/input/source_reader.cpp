#include "driver/input/source_reader.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "driver/input/utf16.h"
#include "driver/system/files.h"
#include "parser/cleaner.h"
#include "parser/noise.h"

namespace aco {

class OpenSource {
public:
  OpenSource(const std::string& path, uint64_t& bytes_read)
      : file_(path), source_{path == "-" ? std::string(standard_input_name) : path}, bytes_read_(bytes_read) {}

  const std::string& name() const { return source_.name; }
  std::error_code error() const { return file_.error(); }
  bool at_end() const { return file_.at_end(); }

  /// The rest of the file, or the shaders that are whole after reading `bytes` more.
  Source take(size_t bytes) {
    for (;;) {
      read(std::max(bytes, source_.text.size() + unfinished_line_.size()));
      if (at_end()) return std::move(source_);
      if (std::optional<Source> shaders = take_whole_shaders()) return std::move(*shaders);
      if (source_.text.size() > suspicious_bytes && !may_be_glsl()) thin_out_noise(source_.text);
    }
  }

private:
  /// So much text with no end of a shader may be mostly the game's.
  static constexpr size_t suspicious_bytes = size_t{8} << 20;

  bool may_be_glsl() const { return !cleaner_.has_seen_title() && contains(source_.text, "#version"); }

  void read(size_t bytes) {
    std::string& text = source_.text;
    const size_t first_line = text.size();
    text += unfinished_line_;
    const size_t fresh = text.size();
    bytes_read_ += file_.read(text, bytes);

    if (!std::exchange(has_started_, true) && !recognise_text()) {
      bytes_read_ += file_.read(text, SourceReader::everything);
      return;
    }
    if (decoder_) decoder_->decode(text, fresh);
    const size_t end = at_end() ? text.size() : text.rfind('\n') + 1;
    unfinished_line_.assign(text, end);
    text.resize(end);
    cleaner_.clean(text, first_line);
    source_.start.may_have_titles = cleaner_.has_seen_title();
  }

  bool recognise_text() {
    if (is_binary(source_) || is_spirv(source_)) return false;
    if (const std::optional<std::endian> order = Utf16Decoder::recognise(source_.text))
      return decoder_.emplace(*order).is_available();
    Diagnostics reported_later;
    return check_is_readable(source_, reported_later);
  }

  /// All but the last shader, of which more may be to come.
  std::optional<Source> take_whole_shaders() {
    LogReader reader({source_.text, source_.start.line}, source_.start);
    std::optional<LogReader> before_last;
    for (LogReader before = reader; reader.next(); before = reader)
      before_last = before;
    if (!before_last || before_last->shaders_read() == source_.start.shader) return std::nullopt;

    Source rest{source_.name, std::string(before_last->rest().text), {}, before_last->position()};
    source_.text.resize(source_.text.size() - rest.text.size());
    return std::exchange(source_, std::move(rest));
  }

  InputFile file_;
  /// What has been read and cleaned, and not yet taken.
  Source source_;
  std::string unfinished_line_;
  std::optional<Utf16Decoder> decoder_;
  TextCleaner cleaner_;
  bool has_started_ = false;
  uint64_t& bytes_read_;
};

SourceReader::SourceReader(std::span<const std::string> files, size_t portion_bytes, Console& console)
    : files_(files), portion_bytes_(portion_bytes), console_(console), total_bytes_(0) {
  for (const std::string& file : files) {
    std::error_code error;
    const uint64_t size = std::filesystem::file_size(file, error);
    if (file == "-") total_bytes_.reset();
    if (total_bytes_ && !error) *total_bytes_ += size;
  }
}

SourceReader::~SourceReader() = default;

std::vector<Source> SourceReader::next() {
  std::vector<Source> sources;
  for (size_t bytes = 0; bytes < portion_bytes_ && !at_end();) {
    if (!open_) open_ = std::make_unique<OpenSource>(files_.front(), bytes_read_);
    const std::string name = open_->name();
    Source source = open_->take(portion_bytes_);
    bytes += source.text.size();
    if (const std::error_code error = open_->error())
      console_.fail(ExitStatus::BadInput, "cannot read '{}': {}", name, error.message());
    else
      sources.push_back(std::move(source));
    if (!open_->at_end()) break;
    open_.reset();
    files_ = files_.subspan(1);
  }
  return sources;
}

std::optional<double> SourceReader::share_read() const {
  if (at_end()) return 1;
  if (!total_bytes_ || *total_bytes_ <= bytes_read_) return std::nullopt;
  return static_cast<double>(bytes_read_) / static_cast<double>(*total_bytes_);
}

std::error_code read_text(const std::string& path, std::string& text) {
  uint64_t bytes_read = 0;
  OpenSource file(path, bytes_read);
  text = file.take(SourceReader::everything).text;
  return file.error();
}

}  // namespace aco
