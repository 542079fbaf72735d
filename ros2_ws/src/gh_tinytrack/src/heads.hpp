// Reading the networks' output maps. gh_distill's heads.py does the same, and explains them.
#pragma once

#include <array>

#include "gh_tinytrack/tinytrack.h"
#include "region.hpp"
#include "tensor.hpp"

namespace ghtt {

constexpr int kFinderOutputs = 6, kLandmarkerOutputs = 6 * GHTT_POINTS + 2;

struct Candidate {
  Region region;
  float score;  // 0 for none.
};
using Candidates = std::array<Candidate, 4>;

// The best local peaks, best first. `view` is what the finder was shown, unturned.
Candidates read_candidates(const Tensor& maps, const Region& view);

// Leaves `found` and `confidence` to the caller.
ghtt_hand read_landmarks(const Tensor& maps, const Region& view, float sigma_scale);

}  // namespace ghtt
