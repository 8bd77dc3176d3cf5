#pragma once

#include <string>
#include <string_view>

#include <iconv.h>

namespace aco {

/// Turns UTF-16, as PowerShell's `>` writes it, into UTF-8. The text may come in pieces that end anywhere.
class Utf16Decoder {
public:
  static bool has_byte_order_mark(std::string_view bytes) {
    return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  }

  Utf16Decoder() : converter_(iconv_open("UTF-8", "UTF-16")) {}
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
