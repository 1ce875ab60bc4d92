// What goes wrong with a backend when no case can be blamed, such as a crash on closing. It often comes to
// light in a destructor, so it is kept here until a record takes it.
#pragma once

#include <string>
#include <vector>

namespace assay {

/// If nothing takes it, it is printed when the program ends, and an exit code of 0 becomes 2.
void note_incident(const std::string& what);

/// Those noted by any thread since the last call, without repeats. They leave a run without a verdict.
std::vector<std::string> take_incidents();

}  // namespace assay
