#include "separation.hpp"

namespace ghv {
namespace {

constexpr int DARK = 30;  // Of red, green and blue together. Adding it makes black grey, and not noise.
constexpr float LEAST_REACH = 0.06f, REACH_IN_MEDIANS = 4;
constexpr double SUNK = 0.02;  // m. Anything further under the table's plane is the floor.

float median(std::vector<float> values) {
  std::nth_element(values.begin(), values.begin() + values.size() / 2, values.end());
  return values[values.size() / 2];
}

bool is_in(const Box& box, Vec point) {
  const Vec local = point - box.centre;
  return std::abs(local.x) < box.half.x && std::abs(local.y) < box.half.y && std::abs(local.z) < box.half.z;
}

Chroma chroma_of(const std::uint8_t* rgb) {
  const float share = 1 / float(rgb[0] + rgb[1] + rgb[2] + DARK);
  return {float(rgb[0] + DARK / 3) * share, float(rgb[2] + DARK / 3) * share};
}

// One row. `slope` is how far up each pixel's ray goes for each metre of depth, and `step` how that grows along it.
GHV_VECTORISED void classify(const Tint tint, const Noise noise, float eye_height, float slope, float step, int count,
                             const float* __restrict depth, const std::uint8_t* __restrict colour,
                             std::uint8_t* __restrict tinted, std::uint8_t* __restrict raised, std::uint8_t* __restrict owner) {
  for (int u = 0; u < count; ++u) {
    const float height = depth[u] * (slope + step * float(u)) + eye_height;
    const bool differs = chroma_of(colour + 3 * u).squared_distance(tint.mean) > tint.reach * tint.reach;
    const bool stands = height > noise.level(depth[u]), shows = height > float(-SUNK);
    tinted[u] = differs, raised[u] = stands;
    owner[u] = std::uint8_t(!shows * OTHER + (shows & (differs | stands)) * UNCLAIMED);
  }
}

// Those that are beside the table and not the table, unless depth and colour agree that they are something else.
GHV_VECTORISED void mark_unsure(int width, int count, const std::uint8_t* __restrict owner, const std::uint8_t* __restrict tinted,
                                const std::uint8_t* __restrict raised, std::uint8_t* __restrict marks) {
  for (int at = width; at < count - width; ++at) {
    const bool by_table = (owner[at - 1] == TABLE) | (owner[at + 1] == TABLE) | (owner[at - width] == TABLE) | (owner[at + width] == TABLE);
    marks[at] = by_table & (owner[at] != TABLE) & !(raised[at] & (tinted[at] | (owner[at] == OTHER)));
  }
}

}  // namespace

Frame::Frame(const Lens& lens, const float* depths, const std::uint8_t* colours, const Rigid& camera, Plane table, Noise noise)
    : lens(lens), camera(camera), table(table), noise(noise), depth(depths, depths + lens.size()),
      colour(3 * lens.size()), owner(lens.size(), OTHER), tinted(lens.size()), raised(lens.size()), canvas(lens) {
  if (colours) std::copy_n(colours, colour.size(), colour.begin());
  for (float& z : depth) z = ((z > 0) & (z < INFINITY)) ? z : NAN;
}

Chroma Frame::chroma(int pixel) const { return chroma_of(&colour[3 * pixel]); }

Tint Frame::tint_of(const std::vector<int>& pixels) const {
  std::vector<float> reds, blues, distances;
  for (const int pixel : pixels) reds.push_back(chroma(pixel).red), blues.push_back(chroma(pixel).blue);
  const Chroma mean{median(reds), median(blues)};
  for (const int pixel : pixels) distances.push_back(chroma(pixel).distance(mean));
  return {mean, std::max(REACH_IN_MEDIANS * median(distances), LEAST_REACH)};
}

void Frame::separate(const Tint& tint, const Rigid& tool, const std::vector<Box>& robot, double reach) {
  for (int v = 0, at = 0; v < lens.height; ++v, at += lens.width) {
    classify(tint, noise, float(table.eye_height), float(dot(table.up, lens.ray(0, v))), float(table.up.x / lens.fx), lens.width,
             &depth[at], &colour[3 * at], &tinted[at], &raised[at], &owner[at]);
  }
  for_each_equal(owner, UNCLAIMED, [&](int pixel) {
    const Vec p = camera(point(pixel % lens.width, pixel / lens.width)), in_tool = tool.back(p);
    const bool own = std::any_of(robot.begin(), robot.end(), [&](const Box& box) { return is_in(box, in_tool); });
    if (own || std::abs(p.x) > reach || std::abs(p.y) > reach) owner[pixel] = OTHER;
  });
  snap_edges();
}

// Depth is ragged at an edge, and colour is not. So where a tinted object meets the table, colour decides.
void Frame::snap_edges() {
  const std::vector<std::uint8_t> was = owner, stood = raised;
  std::vector<std::uint8_t> unsure(owner.size());
  mark_unsure(lens.width, lens.size(), was.data(), tinted.data(), stood.data(), unsure.data());
  for_each_equal(unsure, 1, [&](int pixel) {
    int object = -1;
    bool by_robot = false;
    for (const int next : {pixel - 1, pixel + 1, pixel - lens.width, pixel + lens.width}) {
      by_robot |= was[next] == OTHER && stood[next];
      if (was[next] == UNCLAIMED && stood[next] && tinted[next]) object = next;
    }
    if (!tinted[pixel] && !by_robot && (object >= 0 || !stood[pixel])) {
      owner[pixel] = TABLE, raised[pixel] = false, depth[pixel] = NAN;
    } else if (tinted[pixel] && object >= 0 && chroma(pixel).distance(chroma(object)) < ALIKE) {
      owner[pixel] = UNCLAIMED, raised[pixel] = true, depth[pixel] = depth[object];
    }
  });
}

void Frame::adopt(const std::uint8_t* labels) {
  labelled = true;
  std::copy_n(labels, owner.size(), owner.begin());
  std::transform(owner.begin(), owner.end(), tinted.begin(), [](std::uint8_t label) { return label != TABLE; });
}

}  // namespace ghv
