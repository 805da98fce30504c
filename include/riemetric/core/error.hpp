#pragma once

#include <sstream>
#include <stdexcept>

namespace riemetric {

/// Input that a function cannot use. The message names the item, the cause and the remedy.
class InputError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// Throws InputError with the parts joined as a stream would print them.
template <class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  std::ostringstream message;
  (message << ... << parts);
  throw InputError(message.str());
}

}  // namespace riemetric
