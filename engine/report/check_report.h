#pragma once

#include <string>

#include "engine/analysis/check.h"

namespace breakeven {

/// As assess(), but throws std::runtime_error with a message for the user.
Assessment require_assessment(const Claim& claim, const Recording& against);

/// "Impossible: ...", with the figures and the likely cause.
std::string sentence_of(const Assessment& assessment);

// Both end in a line end. `provenance` names what the claim was checked against, as provenance_of() does.
std::string check_text(const Assessment& assessment, const std::string& provenance);
std::string check_json(const Assessment& assessment, const std::string& provenance);

} // namespace breakeven
