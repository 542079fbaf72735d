#include "heads.hpp"

#include <algorithm>
#include <cmath>

namespace ghtt {
namespace {

constexpr float kReach = 0.25f, kUsualSigma = 0.04f, kLeastSigma = 0.004f, kUsualSide = 48.0f, kRare = -4.0f;
constexpr float kNegligible = -14.0f;  // A vote this far below the best, in logits, is not worth its exponential.
enum Field { kVote, kX, kY, kZ, kSpreadX, kSpreadY, kFields };

float sigmoid(float logit) { return 1 / (1 + std::exp(-logit)); }

bool is_peak(const Tensor& maps, int x, int y) {
  for (int row = std::max(y - 1, 0); row <= std::min(y + 1, maps.shape.height - 1); ++row) {
    for (int column = std::max(x - 1, 0); column <= std::min(x + 1, maps.shape.width - 1); ++column) {
      if (*maps.at(column, row) > *maps.at(x, y)) return false;
    }
  }
  return true;
}

// In the crop's own coordinates, -1 to 1, and with variances in place of the deviations.
ghtt_point vote_on(const Tensor& maps, int point) {
  const int cells = maps.shape.width;
  float best = -INFINITY;
  for (int y = 0; y < cells; ++y) {
    for (int x = 0; x < cells; ++x) best = std::max(best, maps.at(x, y)[point]);
  }
  double sums[kFields] = {}, xx = 0, yy = 0;
  for (int y = 0; y < cells; ++y) {
    for (int x = 0; x < cells; ++x) {
      const float* cell = maps.at(x, y) + point;
      if (*cell - best < kNegligible) continue;
      const double weight = std::exp(*cell - best);
      const double u = (2 * x + 1.0) / cells - 1 + kReach * cell[kX * GHTT_POINTS];
      const double v = (2 * y + 1.0) / cells - 1 + kReach * cell[kY * GHTT_POINTS];
      sums[kVote] += weight;
      sums[kX] += weight * u, xx += weight * u * u;
      sums[kY] += weight * v, yy += weight * v * v;
      for (const int field : {kZ, kSpreadX, kSpreadY}) sums[field] += weight * cell[field * GHTT_POINTS];
    }
  }
  const auto mean = [&](int field) { return sums[field] / sums[kVote]; };
  const auto variance = [&](double squares, int place, int spread) {
    const double own = kUsualSigma * std::exp(std::min(mean(spread), 4.0));
    return squares / sums[kVote] - mean(place) * mean(place) + own * own + kLeastSigma * kLeastSigma;
  };
  return {static_cast<float>(mean(kX)), static_cast<float>(mean(kY)), static_cast<float>(kReach * mean(kZ)),
          static_cast<float>(variance(xx, kX, kSpreadX)), static_cast<float>(variance(yy, kY, kSpreadY))};
}

float mean_of(const Tensor& maps, int channel) {
  float sum = 0;
  for (int y = 0; y < maps.shape.height; ++y) {
    for (int x = 0; x < maps.shape.width; ++x) sum += maps.at(x, y)[channel];
  }
  return sum / static_cast<float>(maps.shape.width * maps.shape.height);
}

}  // namespace

Candidates read_candidates(const Tensor& maps, const Region& view) {
  const float columns = static_cast<float>(maps.shape.width), rows = static_cast<float>(maps.shape.height);
  const float cell = view.side / columns;
  Candidates best{};
  for (int y = 0; y < maps.shape.height; ++y) {
    for (int x = 0; x < maps.shape.width; ++x) {
      const float* values = maps.at(x, y);
      const float score = sigmoid(values[0] + kRare);
      if (!(score > best.back().score) || !is_peak(maps, x, y)) continue;
      const Region region{view.x + (static_cast<float>(x) + 0.5f + values[1] - columns / 2) * cell,
                          view.y + (static_cast<float>(y) + 0.5f + values[2] - rows / 2) * cell,
                          kUsualSide * std::exp(values[3]) * cell / kCell, std::atan2(values[4], values[5])};
      best.back() = {region, score};
      for (auto i = best.size() - 1; i > 0 && best[i].score > best[i - 1].score; --i) std::swap(best[i], best[i - 1]);
    }
  }
  return best;
}

ghtt_hand read_landmarks(const Tensor& maps, const Region& view, float sigma_scale) {
  const float half = view.side / 2, cos = std::cos(view.angle), sin = std::sin(view.angle);
  ghtt_hand hand{};
  hand.presence = sigmoid(mean_of(maps, kFields * GHTT_POINTS));
  hand.pinch = sigmoid(mean_of(maps, kFields * GHTT_POINTS + 1));
  for (int i = 0; i < GHTT_POINTS; ++i) {
    const auto [seen_u, v, z, along_u, along_v] = vote_on(maps, i);
    const float u = view.mirrored ? -seen_u : seen_u;
    hand.points[i] = {view.x + half * (u * cos - v * sin), view.y + half * (u * sin + v * cos), half * z,
                      half * sigma_scale * std::sqrt(along_u * cos * cos + along_v * sin * sin),
                      half * sigma_scale * std::sqrt(along_u * sin * sin + along_v * cos * cos)};
  }
  return hand;
}

}  // namespace ghtt
