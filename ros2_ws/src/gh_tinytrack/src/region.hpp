// The turned square about a hand that the networks look at. gh_distill's regions.py computes the same one.
#pragma once

#include "gh_tinytrack/tinytrack.h"

namespace ghtt {

struct Region {
  float x, y, side;  // Pixels.
  float angle;       // From the frame's up to the hand's, clockwise.
  bool mirrored = false;
};

Region region_of(const ghtt_hand& hand);

// Whether a hand there could be in this frame at all. False for anything that is not a number.
bool plausible(const Region& region, const ghtt_frame& frame);

// How far `to` is from `from` in place, size or angle, where 1 is about what training has seen often.
float mismatch(const Region& from, const Region& to);

}  // namespace ghtt
