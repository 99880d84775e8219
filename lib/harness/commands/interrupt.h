#pragma once

namespace nomp::commands {

/// Ends the program at once on Ctrl-C, after removing its unfinished files and printing `farewell`. SIGTERM and SIGHUP
/// remove them too.
void exit_on_interrupt(const char* farewell);

/// Blocks for good if such a signal has come, so that the failures that it causes are not reported.
void wait_if_interrupted();

}  // namespace nomp::commands
