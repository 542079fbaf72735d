#include "tracker.hpp"

#include <algorithm>
#include <cmath>

#include "heads.hpp"
#include "sampling.hpp"

#include <cstdlib>
static float tune(const char* n, float d) { const char* v = std::getenv(n); return v ? std::atof(v) : d; }

namespace ghtt {
namespace {

const float kWorthALook = tune("LOOK", 0.12f);  // The finder's score.
const float kMaybeAHand = tune("MAYBE", 0.15f), kAHand = tune("HAND", 0.5f), kANewHand = tune("NEW", 0.8f);  // The landmarker's presence.
const float kUnsureSigma = tune("UNSURE", 0.07f);  // Of the region's side. At this mean deviation, confidence is halved.
const unsigned kDoubtsPerSearch = tune("DOUBTS", 6);
const float kStay = tune("STAY", 0.0f);
constexpr int kSteering[] = {0, GHTT_THUMB_TIP, 5, GHTT_INDEX_TIP, 9, 13, 17};

float certainty(const ghtt_hand& hand, float side) {
  float sum = 0;
  for (const int point : kSteering) sum += hand.points[point].sigma_x + hand.points[point].sigma_y;
  const float doubt = sum / (2 * std::size(kSteering) * side * kUnsureSigma);
  return 1 / (1 + doubt * doubt * doubt * doubt);
}

bool is_finite(const ghtt_hand& hand) {
  return std::isfinite(hand.presence + hand.pinch) &&
         std::all_of(hand.points, hand.points + GHTT_POINTS,
                     [](const ghtt_point& p) { return std::isfinite(p.x + p.y + p.z + p.sigma_x + p.sigma_y); });
}

}  // namespace

Tracker::Tracker(const Weights& weights, Kernel kernel)
    : finder(weights.finder, kernel), landmarker(weights.landmarker, kernel), sigma_scale_(weights.sigma_scale) {}

ghtt_hand Tracker::track(const ghtt_frame& frame) {
  Sighting best = following_ ? settle(frame, *following_, 2) : Sighting{};
  if (best.hand.presence < kAHand) best = {};
  // A tracker that has slid onto something else stays unsure of it, so doubt brings a search too.
  doubts_ = best.hand.confidence < 0.5f ? doubts_ + 1 : 0;
  if (!best.hand.found || doubts_ % kDoubtsPerSearch == kDoubtsPerSearch - 1) {
    const Sighting fresh = search(frame);
    if (fresh.hand.confidence > best.hand.confidence) best = fresh;
  }
  following_ = best.hand.found ? std::optional(best.region) : std::nullopt;
  return best.hand;
}

Tracker::Sighting Tracker::look(const ghtt_frame& frame, const Region& view) {
  if (!plausible(view, frame)) return {};
  sample(frame, view, landmarker.input());
  ghtt_hand hand = read_landmarks(landmarker.run(), view, sigma_scale_);
  const Region region = region_of(hand);
  if (!is_finite(hand) || hand.presence < kMaybeAHand || !plausible(region, frame)) return {};
  hand.found = 1;
  hand.confidence = std::max(hand.presence * certainty(hand, region.side), 1e-3f);
  return {hand, region};
}

// Looks again while the hand turns out to be far from where the crop was put.
Tracker::Sighting Tracker::settle(const ghtt_frame& frame, Region view, int looks) {
  Sighting seen = look(frame, view);
  while (--looks > 0 && seen.hand.found && mismatch(view, seen.region) > 1) {
    view = seen.region;
    seen = look(frame, view);
  }
  return seen;
}

// Tries the finder's best guess, then one of the others in turn, so that a face cannot hide a hand for long.
Tracker::Sighting Tracker::search(const ghtt_frame& frame) {
  const Shape& input = finder.input().shape;
  const float width = static_cast<float>(frame.width), height = static_cast<float>(frame.height);
  const float aspect = static_cast<float>(input.width) / static_cast<float>(input.height);
  const Region whole{width / 2, height / 2, std::max(width, height * aspect), 0};
  sample(frame, whole, finder.input());
  const Candidates candidates = read_candidates(finder.run(), whole);
  const auto worthy = static_cast<unsigned>(std::count_if(
      candidates.begin(), candidates.end(), [](const Candidate& each) { return each.score > kWorthALook; }));
  for (unsigned attempt = 0; attempt < std::min(worthy, 2u); ++attempt) {
    const Sighting seen = settle(frame, candidates[attempt ? 1 + searches_++ % (worthy - 1) : 0].region, 3);
    if (seen.hand.presence >= kANewHand) return seen;
  }
  return {};
}

}  // namespace ghtt
