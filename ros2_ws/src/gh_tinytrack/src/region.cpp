#include "region.hpp"

#include <algorithm>
#include <cmath>

namespace ghtt {
namespace {

constexpr float kMargin = 1.4f, kMinPalms = 2.0f, kMinSide = 12.0f, kTurn = 6.2831853f;
constexpr int kKnuckles[] = {5, 9, 13, 17};

}  // namespace

Region region_of(const ghtt_hand& hand) {
  float across = -hand.points[0].x, down = -hand.points[0].y;
  for (const int knuckle : kKnuckles) {
    across += hand.points[knuckle].x / 4;
    down += hand.points[knuckle].y / 4;
  }
  const float angle = std::atan2(across, -down), cos = std::cos(angle), sin = std::sin(angle);
  float left = INFINITY, right = -INFINITY, top = INFINITY, bottom = -INFINITY;
  for (int i = 0; i < GHTT_LANDMARKS; ++i) {
    const ghtt_point& point = hand.points[i];
    const float u = point.x * cos + point.y * sin, v = point.y * cos - point.x * sin;
    left = std::min(left, u), right = std::max(right, u);
    top = std::min(top, v), bottom = std::max(bottom, v);
  }
  const float u = (left + right) / 2, v = (top + bottom) / 2;
  const float side = std::max(kMargin * std::max(right - left, bottom - top), kMinPalms * std::hypot(across, down));
  return {u * cos - v * sin, u * sin + v * cos, side, angle};
}

bool plausible(const Region& region, const ghtt_frame& frame) {
  const float width = static_cast<float>(frame.width), height = static_cast<float>(frame.height);
  return region.side >= kMinSide && region.side <= 2 * std::max(width, height) && std::isfinite(region.angle) &&
         std::abs(region.x - width / 2) < width / 2 + region.side / 4 &&
         std::abs(region.y - height / 2) < height / 2 + region.side / 4;
}

float mismatch(const Region& from, const Region& to) {
  const float shift = std::hypot(to.x - from.x, to.y - from.y) / from.side;
  const float zoom = std::abs(std::log(to.side / from.side));
  const float turn = std::abs(std::remainder(to.angle - from.angle, kTurn));
  return std::max({shift / 0.12f, zoom / 0.22f, turn / 0.45f});
}

}  // namespace ghtt
