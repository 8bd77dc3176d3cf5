// Turns a lack of memory or of threads into a plain error.
#pragma once

#include <new>
#include <stdexcept>
#include <system_error>

#include "driver/messages/console.h"

namespace aco {

/// Calls `work`. The message is made once unwinding has freed what `work` held.
template <typename Work>
void report_exhaustion(Console& console, Work work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    console.fail(ExitStatus::BadInput, "out of memory");
  } catch (const std::length_error&) {
    console.fail(ExitStatus::BadInput, "out of memory");
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::resource_unavailable_try_again) throw;
    console.fail(ExitStatus::BadInput, "out of memory or threads; a lower -j needs less");
  }
}

}  // namespace aco
