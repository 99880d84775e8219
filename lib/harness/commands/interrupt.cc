#include "harness/commands/interrupt.h"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <mutex>
#include <thread>

#include "harness/commands.h"
#include "nomp/base/files.h"

namespace nomp::commands {

using namespace detail;

namespace {

std::atomic<const char*> last_words = "";
std::atomic<int> received = 0;
sem_t signalled;

/// A handler may not take locks or walk folders, so it only wakes the thread that does.
void wake(int signal) {
  received = signal;
  sem_post(&signalled);
}

void leave_when_woken() {
  while (sem_wait(&signalled) != 0) continue;
  abandon_unfinished();
  if (received != SIGINT) {
    std::signal(received, SIG_DFL);
    std::raise(received);
  }
  const char* text = last_words;
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text, std::strlen(text));
  _exit(static_cast<int>(Exit::kInterrupted));
}

void watch_for_signals() {
  sem_init(&signalled, 0, 0);
  std::thread(leave_when_woken).detach();
  std::signal(SIGINT, wake);
  for (const int signal : {SIGTERM, SIGHUP}) {
    // A signal that was ignored, as under nohup, stays ignored.
    if (std::signal(signal, wake) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

}  // namespace

void exit_on_interrupt(const char* farewell) {
  last_words = farewell;
  static std::once_flag watching;
  std::call_once(watching, watch_for_signals);
}

void wait_if_interrupted() {
  while (received != 0) pause();
}

}  // namespace nomp::commands
