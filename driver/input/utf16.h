#pragma once

#include <bit>
#include <optional>
#include <string>
#include <string_view>

#include <iconv.h>

namespace aco {

/// Turns UTF-16, as PowerShell's `>` writes it, into UTF-8. The text may come in pieces that end anywhere.
class Utf16Decoder {
public:
  /// The byte order, if the text starts with its mark or with several ASCII characters.
  static std::optional<std::endian> recognise(std::string_view bytes);

  /// A byte order mark stays in the text.
  explicit Utf16Decoder(std::endian order)
      : converter_(iconv_open("UTF-8", order == std::endian::little ? "UTF-16LE" : "UTF-16BE")) {}
  Utf16Decoder(const Utf16Decoder&) = delete;
  Utf16Decoder& operator=(const Utf16Decoder&) = delete;
  ~Utf16Decoder();

  /// A C library may be installed without its converters.
  bool is_available() const { return converter_ != reinterpret_cast<iconv_t>(-1); }
  /// Replaces the bytes from `start` on. Half a surrogate pair becomes U+FFFD.
  void decode(std::string& text, size_t start);

private:
  iconv_t converter_;
  /// The bytes of a character that the next piece completes.
  std::string pending_;
};

}  // namespace aco
