// One self-contained HTML page that shows a program after each pass. This side collects the facts as JSON; the files
// in page/, which the build embeds, lay them out.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/ir/program.h"
#include "printer/html/json.h"
#include "printer/html/listing.h"
#include "printer/html/renames.h"

namespace aco {

/// What the page says about its input.
struct PageSubject {
  std::string file;
  /// Which of the file's shaders it is.
  std::string shader;
  /// The input's lines, if it is text.
  std::vector<std::string_view> lines;
  uint32_t first_line = 1;
};

class HtmlPage {
public:
  /// Adds a column: the program as it stands now. One that `is_chosen` is open when the page loads.
  void add_stage(const Program& program, std::string_view summary, bool is_chosen);
  bool is_empty() const { return stages_.text().empty(); }

  /// Appends the page. `program` is that of the last stage; if it has been emitted, its assembly is a column too.
  void print(std::string& text, const Program& program, const PageSubject& subject);

private:
  void write_lines(std::vector<PageLine> lines);

  JsonWriter stages_;
  Renames renames_;
  /// Most instructions outlast most passes, so stages refer to one list of texts.
  JsonWriter texts_;
  uint32_t text_count_ = 0;
  struct KnownText {
    std::string text;
    uint32_t number;
  };
  /// The texts of the previous stage, sorted.
  std::vector<KnownText> known_texts_;
};

}  // namespace aco
