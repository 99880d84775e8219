#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>

#include "commands.h"

namespace nomp::detail {
namespace {

std::atomic<const char*> last_words = "";

void leave(int /*signal*/) {
  const char* text = last_words;
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text, std::strlen(text));
  _exit(static_cast<int>(Exit::kInterrupted));
}

}  // namespace

void exit_on_interrupt(const char* farewell) {
  last_words = farewell;
  std::signal(SIGINT, leave);
}

}  // namespace nomp::detail
