#include "registration.hpp"

namespace ghv {
namespace {

using Twist = std::array<double, 6>;

constexpr double MODEL_ERROR = 0.0005;  // m: a mesh has facets, and a real object is not quite its mesh.
constexpr double EDGE_BIAS = 0.12;      // Pixels by which a whole outline may seem too large or too small.
constexpr double SLACK = 0.003;         // m, beyond the noise, within which a pixel shows the model's surface.
constexpr double GATE = 0.02;           // m. A pixel further off does not pull on it.
constexpr double MOST_PIXELS = 150;     // That pull on it.
constexpr double WORST = 9;             // No squared deviation counts for more.
constexpr double SETTLED = 0.0003;      // m. After a step that moves no point further, it stops.
constexpr int REWEIGHTINGS = 3;

// The surface at `point` should move along `direction` by `error`. All are in the optical frame.
struct Pull {
  Vec point, direction;
  double error, sigma;
};

// A pixel that the model covers, against the frame's reading there.
struct Comparison {
  Pull pull;
  double behind;  // Along the ray, m.
  bool is_own;    // Whether nothing else has claimed it.

  bool is_within(double distance) const { return is_own && std::abs(pull.error) < distance && std::abs(behind) < 4 * distance; }
};

Comparison compare(const Frame& frame, const Drawn& model, int u, int v) {
  const int at = v * frame.lens.width + u;
  const Vec ray = frame.lens.ray(u, v), normal = model.pose.turn(model.mesh.normals[frame.canvas.face[at]]);
  const double z = 1 / frame.canvas.nearness[at], behind = frame.depth[at] - z, slope = dot(normal, ray);
  const Pull pull{z * ray, normal, behind * slope, frame.noise.at(z) * std::abs(slope) + MODEL_ERROR};
  return {pull, behind, frame.owner[at] == model.label || frame.owner[at] == UNCLAIMED};
}

template <typename Visit>
void for_covered(const Canvas& canvas, int stride, Visit visit) {
  for (int v = canvas.window.top; v < canvas.window.bottom; v += stride) {
    for (int u = canvas.window.left + v / stride % stride; u < canvas.window.right; u += stride) {
      if (canvas.face[v * canvas.lens.width + u] >= 0) visit(u, v);
    }
  }
}

int stride_for(const Window& box) {
  return std::max(int(std::sqrt((box.right - box.left) * (box.bottom - box.top) / MOST_PIXELS)), 1);
}

// None if it is out of view. `pulls` gets those of its depth.
std::optional<Drawn> draw(Frame& frame, const Mesh& mesh, const Rigid& pose, std::uint8_t label, std::vector<Pull>& pulls) {
  Drawn model{mesh, frame.camera.back(pose), label, INFINITY, -INFINITY, {}, false};
  frame.canvas.draw_alone(mesh, model.pose);
  const Window& box = frame.canvas.window;
  if (box.left >= box.right || box.top >= box.bottom) return {};
  for (const Vec& point : frame.canvas.points) {
    model.bottom = std::min(model.bottom, frame.table.height(point));
    model.top = std::max(model.top, frame.table.height(point));
  }
  float count = 0, tinted = 0;
  for_covered(frame.canvas, stride_for(box), [&](int u, int v) {
    const Comparison seen = compare(frame, model, u, v);
    if (!seen.is_within(GATE)) return;
    const Chroma chroma = frame.chroma(v * frame.lens.width + u);
    model.chroma.red += chroma.red, model.chroma.blue += chroma.blue;
    ++count, tinted += frame.tinted[v * frame.lens.width + u];
    pulls.push_back(seen.pull);
  });
  model.chroma = {model.chroma.red / std::max(count, 1.0f), model.chroma.blue / std::max(count, 1.0f)};
  model.pale = 2 * tinted < count;
  return model;
}

// Within a pixel of where the model's own depth steps, a reading proves nothing.
bool is_inner(const Canvas& canvas, int u, int v) {
  const int width = canvas.lens.width, at = v * width + u;
  if (!(canvas.covers(u - 1, v) && canvas.covers(u + 1, v) && canvas.covers(u, v - 1) && canvas.covers(u, v + 1))) return false;
  const float* near = &canvas.nearness[at];
  return std::min({near[-1], near[1], near[-width], near[width]}) > *near * float(1 - 2.5 / canvas.lens.fx);
}

void tally_depth(Frame& frame, const Drawn& model, bool claim, Agreement& tally) {
  for_covered(frame.canvas, 1, [&](int u, int v) {
    const int at = v * frame.lens.width + u;
    const Comparison seen = compare(frame, model, u, v);
    const double tolerance = 3 * seen.pull.sigma + SLACK;
    const bool bare = frame.owner[at] == TABLE && !model.pale;
    if (seen.is_within(tolerance)) {
      ++tally.support, tally.misfit += std::min(std::pow(seen.pull.error / seen.pull.sigma, 2), WORST);
      // Something flat that lies on it differs only in colour.
      if (claim && frame.chroma(at).squared_distance(model.chroma) < ALIKE * ALIKE) frame.owner[at] = model.label;
    } else if (bare || seen.pull.error < -tolerance) {
      tally.through += is_inner(frame.canvas, u, v);
    } else if (seen.is_own) {
      tally.covered += seen.behind < 0 && is_inner(frame.canvas, u, v);
    } else {
      tally.occluded += !std::isnan(seen.behind);
    }
  });
  tally.misfit /= std::max(tally.support, 1), tally.chroma = model.chroma;
}

// `bias` is in metres for each metre of depth.
void tally_contour(const std::vector<ContourPoint>& contour, double bias, Agreement& tally) {
  double weights = 0;
  for (const ContourPoint& point : contour) {
    tally.edges += point.kind == ContourPoint::EDGE, tally.missing += point.kind == ContourPoint::MISSING;
    tally.continued += point.kind == ContourPoint::CONTINUED, tally.outside += point.kind == ContourPoint::OUTSIDE;
    if (point.kind != ContourPoint::EDGE) continue;
    const double weight = 1 / (point.sigma * point.sigma);
    tally.edge_misfit += std::min(weight * point.offset * point.offset, WORST);
    tally.swell += weight * point.offset / (MODEL_ERROR + bias * point.point.z), weights += weight;
  }
  tally.points = int(contour.size()), tally.edge_misfit /= std::max(tally.edges, 1), tally.swell /= std::max(weights, 1.0);
}

// By Gaussian elimination. The matrix is positive definite, so it needs no pivoting.
Twist solve(Information matrix, Twist values) {
  for (int pivot = 0; pivot < 6; ++pivot) {
    for (int row = 0; row < 6; ++row) {
      const double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
      for (int column = pivot; column < 6; ++column) matrix[row][column] -= factor * matrix[pivot][column];
      values[row] -= factor * values[pivot];
    }
  }
  for (int row = 0; row < 6; ++row) values[row] /= matrix[row][row];
  return values;
}

// The step that best meets the pulls and the prior, of which `gone` is already used up. Cauchy's weights grow
// stricter with each round, so that a pose that is far off is still drawn in.
GHV_VECTORISED Twist step_for(const std::vector<Pull>& pulls, const Rigid& camera, const Information& prior, const Twist& gone, Fit& fit) {
  std::vector<Twist> rows;
  rows.reserve(pulls.size());
  for (const Pull& pull : pulls) {
    const Vec along = camera.turn(pull.direction), about = cross(camera(pull.point) - fit.pose.origin, along);
    rows.push_back({along.x, along.y, along.z, about.x, about.y, about.z});
  }
  Twist step{};
  for (int round = 0; round < REWEIGHTINGS; ++round) {
    const double scale = 2.0 * (REWEIGHTINGS - round);
    Twist moments{};
    Information information = prior;  // A local can stay in registers.
    for (int i = 0; i < 6; ++i) {
      for (int j = 0; j < 6; ++j) moments[i] -= prior[i][j] * gone[j];
    }
    for (std::size_t at = 0; at < pulls.size(); ++at) {
      const Twist& row = rows[at];
      double left = pulls[at].error;
      for (int i = 0; i < 6; ++i) left -= row[i] * step[i];
      const double weight = 1 / (pulls[at].sigma * pulls[at].sigma + left * left / (scale * scale));
      for (int i = 0; i < 6; ++i) {
        moments[i] += weight * row[i] * pulls[at].error;
        for (int j = 0; j < 6; ++j) information[i][j] += weight * row[i] * row[j];
      }
    }
    step = solve(fit.information = information, moments);
  }
  return step;
}

}  // namespace

Agreement check(Frame& frame, const Mesh& mesh, const Rigid& pose, std::uint8_t label, bool claim) {
  Agreement tally;
  std::vector<Pull> unused;
  if (const auto model = draw(frame, mesh, pose, label, unused)) {
    if (!claim) tally_contour(trace_contour(frame, *model, 0), (model->pale ? 2 : 1) * EDGE_BIAS / frame.lens.fx, tally);
    tally_depth(frame, *model, claim, tally);
  }
  return tally;
}

Fit refine(Frame& frame, const Mesh& mesh, const Rigid& pose, std::uint8_t label, const Information& prior, int reach,
           int iterations) {
  Fit fit{pose, prior, {}};
  Twist gone{};
  for (int iteration = 0; iteration < iterations; ++iteration) {
    std::vector<Pull> pulls;
    const auto model = draw(frame, mesh, fit.pose, label, pulls);
    if (!model || pulls.empty()) break;
    for (const ContourPoint& point : trace_contour(frame, *model, reach)) {
      if (point.sigma > 0) pulls.push_back({point.point, point.outward, point.offset, point.sigma});
    }
    const Twist step = step_for(pulls, frame.camera, prior, gone, fit);
    const Vec shift{step[0], step[1], step[2]}, turn{step[3], step[4], step[5]};
    fit.pose = fit.pose.moved(shift, turn);
    for (int i = 0; i < 6; ++i) gone[i] += step[i];
    if (norm(shift) + mesh.radius * norm(turn) < SETTLED) break;
  }
  fit.agreement = check(frame, mesh, fit.pose, label, false);
  return fit;
}

}  // namespace ghv
