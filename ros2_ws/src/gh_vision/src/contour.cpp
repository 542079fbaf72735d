#include "contour.hpp"

namespace ghv {
namespace {

constexpr int MOST_REACH = 12, WIDEST_GAP = 3;  // Pixels.
constexpr double MOST_POINTS = 100;             // Round a large outline.
constexpr double LEAST_SIGMA = 0.2;             // Pixels. Twice that where colour cannot sharpen the edge.

enum Shows : char { UNKNOWN, OWN, FREE };

// The pixels across one contour point, from the inside out.
class Line {
 public:
  Line(const Frame& frame, const Drawn& model, Vec point, Vec outward, int reach)
      : frame_(frame), model_(model), point_(point), outward_(outward), reach_(reach) {
    const double length = std::sqrt(outward.x * outward.x + outward.y * outward.y);
    u_ = frame.lens.u(point) + 0.5, v_ = frame.lens.v(point) + 0.5, du_ = outward.x / length, dv_ = outward.y / length;
    pixel_size_ = point.z / frame.lens.fx * length;
    margin_ = frame.noise.level(point.z) + 1.5 * point.z / frame.lens.fx;
  }

  bool is_in_view() const { return u_ > 0 && v_ > 0 && u_ < frame_.lens.width && v_ < frame_.lens.height; }
  bool is_on_outline() const { return !frame_.canvas.covers(u(1), v(1)); }

  ContourPoint search() {
    nearest_ = farthest_ = point_.z;
    for (int step = 0; step >= -WIDEST_GAP; --step) {
      if (!frame_.canvas.covers(u(step), v(step))) continue;
      const double z = 1 / frame_.canvas.nearness[pixel(step)];
      nearest_ = std::min(nearest_, z), farthest_ = std::max(farthest_, z);
    }
    for (int step = -reach_; step <= reach_; ++step) shows_[MOST_REACH + step] = classify(step);
    ContourPoint found{ContourPoint::HIDDEN, point_, outward_};
    for (int step = -reach_, own = -2 * MOST_REACH; step <= reach_; ++step) {
      if (shows(step) == FREE && step - own <= WIDEST_GAP) {
        const double inner = offset(own), outer = offset(step), middle = (inner + outer) / 2;
        if (found.kind != ContourPoint::EDGE || std::abs(middle) < std::abs(found.offset)) {
          found = {ContourPoint::EDGE, point_, outward_, middle, (model_.pale ? 2 : 1) * LEAST_SIGMA * pixel_size_ + (outer - inner) / 4};
        }
      }
      if (shows(step) != UNKNOWN) own = shows(step) == OWN ? step : -2 * MOST_REACH;
    }
    return found.kind == ContourPoint::EDGE ? found : without_an_edge();
  }

 private:
  // For a line that starts in view. Truncating is several times as fast as std::floor without SSE4.
  int u(int step) const { return int(u_ + step * du_ + MOST_REACH) - MOST_REACH; }
  int v(int step) const { return int(v_ + step * dv_ + MOST_REACH) - MOST_REACH; }
  int pixel(int step) const { return v(step) * frame_.lens.width + u(step); }
  Shows shows(int step) const { return shows_[MOST_REACH + step]; }
  double offset(int step) const { return point_.z * dot(outward_, frame_.lens.ray(u(step), v(step))); }

  ContourPoint without_an_edge() const {
    int step = -1;
    if (shows(step) == FREE && frame_.canvas.covers(u(step), v(step))) {
      while (step > -reach_ && shows(step - 1) == FREE && frame_.canvas.covers(u(step - 1), v(step - 1))) --step;
      return {ContourPoint::MISSING, point_, outward_, offset(step), 2 * pixel_size_};
    }
    if (shows(1) != OWN || shows(2) != OWN) return {ContourPoint::HIDDEN, point_, outward_};
    // Only a segmentation can say that it is this object which carries on, and no neighbour.
    return {ContourPoint::CONTINUED, point_, outward_, offset(2), frame_.labelled ? 2 * pixel_size_ : 0};
  }

  Shows classify(int step) const {
    if (!frame_.lens.holds(u(step), v(step))) return UNKNOWN;
    const int at = pixel(step);
    const std::uint8_t owner = frame_.owner[at];
    const double z = frame_.depth[at], level = frame_.noise.level(point_.z);
    if (owner == model_.label) return OWN;
    if (owner == TABLE) return !model_.pale || (z > 0 && frame_.table.height(point_) > level) ? FREE : UNKNOWN;
    // Behind a thin wall lies its own floor.
    const bool covered = frame_.canvas.covers(u(step), v(step));
    if (owner == UNCLAIMED && covered && std::abs(z - 1 / frame_.canvas.nearness[at]) < level) return OWN;
    if (z > point_.z + margin_) return owner == UNCLAIMED && z < farthest_ + margin_ ? UNKNOWN : FREE;
    if (owner == OTHER || !(z > nearest_ - margin_)) return UNKNOWN;
    // At its foot lies what it stands on, unless it is itself too flat to tell from that.
    const double height = frame_.table.height(frame_.point(u(step), v(step)));
    const bool alike = frame_.chroma(at).distance(model_.chroma) < ALIKE;
    if (owner != UNCLAIMED) return height < model_.bottom + level && (frame_.labelled || !alike) ? FREE : UNKNOWN;
    const bool flat = model_.top - model_.bottom < 1.5 * level;
    if (height > model_.top + level + 0.002 || (!flat && height < model_.bottom + level)) return UNKNOWN;
    return alike ? OWN : UNKNOWN;
  }

  const Frame& frame_;
  const Drawn& model_;
  Vec point_, outward_;
  int reach_;
  double u_, v_, du_, dv_, pixel_size_, margin_;
  double nearest_ = 0, farthest_ = 0;  // Of the model, just inside.
  std::array<Shows, 2 * MOST_REACH + 1> shows_{};
};

}  // namespace

std::vector<ContourPoint> trace_contour(const Frame& frame, const Drawn& model, int reach) {
  const Mesh& mesh = model.mesh;
  const Window& box = frame.canvas.window;
  const Vec eye = model.pose.back(Vec{});
  const auto faces_us = [&](int face) {
    return face >= 0 && dot(mesh.normals[face], eye - mesh.vertices[mesh.faces[face][0]]) > 0;
  };
  const double spacing = std::max(2 * (box.right - box.left + box.bottom - box.top) / MOST_POINTS, 1.0);
  std::vector<ContourPoint> contour;
  double due = 0.5;  // Until the next point, in spacings. It carries over, since most edges of a mesh are shorter.
  for (const Mesh::Edge& edge : mesh.edges) {
    const bool forward = faces_us(edge.face);
    if (forward == faces_us(edge.other)) continue;
    const Vec from = frame.canvas.points[edge.from], to = frame.canvas.points[edge.to];
    if (from.z < NEAREST || to.z < NEAREST) continue;
    const Vec outward = (forward ? 1 : -1) * unit(cross(from, to));
    const double length = norm((1 / from.z) * from - (1 / to.z) * to) * frame.lens.fx / spacing;
    for (; due < length; ++due) {
      const Vec point = from + (due / length) * (to - from);
      Line line(frame, model, point, outward, std::clamp(reach, WIDEST_GAP, MOST_REACH));
      if (!line.is_in_view()) contour.push_back({ContourPoint::OUTSIDE, point, outward});
      else if (line.is_on_outline()) contour.push_back(line.search());
    }
    due -= length;
  }
  return contour;
}

}  // namespace ghv
